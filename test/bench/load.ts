// An HTTP client that is cheap enough to keep workerd busy. Node's own costs more than an empty route does.

import { connect, type Socket } from "node:net";

const CONNECTIONS = 16;

export interface Load extends Disposable {
  /** Posts each text once, over all the connections. Throws unless every status is 200. */
  send(path: string, texts: readonly string[]): Promise<void>;
}

function requestOf(path: string, text: string): Buffer {
  const body = JSON.stringify({ text });
  const headers = `Host: localhost\r\nContent-Type: application/json\r\nContent-Length: ${Buffer.byteLength(body)}`;
  return Buffer.from(`POST ${path} HTTP/1.1\r\n${headers}\r\n\r\n${body}`);
}

/** Sends requests from the queue, each when the last has been answered, until there are none. */
function drain(socket: Socket, queue: Iterator<Buffer>): Promise<void> {
  return new Promise((resolve, reject) => {
    let reply = "";
    function next(): void {
      const { done, value } = queue.next();
      reply = "";
      if (done) resolve();
      else socket.write(value);
    }
    const closed = (): void => reject(new Error("workerd closed a connection."));
    if (socket.destroyed) closed();
    socket.removeAllListeners("data").removeAllListeners("close").on("close", closed);
    socket.on("data", (chunk: string) => {
      reply += chunk;
      const body = reply.indexOf("\r\n\r\n") + 4;
      if (body < 4 || reply.length - body < Number(/content-length: (\d+)/i.exec(reply)?.[1])) return;
      if (reply.startsWith("HTTP/1.1 200")) next();
      else reject(new Error(reply));
    });
    next();
  });
}

export function loadOn(port: number): Load {
  const sockets = Array.from({ length: CONNECTIONS }, () =>
    connect({ host: "127.0.0.1", port, noDelay: true })
      .setEncoding("latin1")
      // A close follows, which `drain` reports.
      .on("error", () => {}),
  );
  return {
    async send(path, texts) {
      const queue = texts.map((text) => requestOf(path, text)).values();
      await Promise.all(sockets.map((socket) => drain(socket, queue)));
    },
    [Symbol.dispose]() {
      for (const socket of sockets) socket.destroy();
    },
  };
}
