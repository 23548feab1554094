import { fetch as upgradingFetch } from "miniflare";
import type { RunningWorker } from "./workerd.ts";

/** In bytes. */
export interface Memory {
  /** What V8 has set aside for objects, garbage and free space included. */
  readonly heap: number;
  /** The objects themselves. */
  readonly used: number;
  /** Array buffers, which hold the models' files. */
  readonly buffers: number;
  readonly wasm: number;
}

interface Options {
  /** Collects the garbage first. */
  readonly collect?: boolean;
  readonly headers?: Record<string, string>;
}

/** Asks V8's inspector about a worker that was bundled from `probe.ts` and started with `inspect`. */
export async function memoryOf({ miniflare, url }: RunningWorker, { collect, headers }: Options = {}): Promise<Memory> {
  const { host } = await miniflare.getInspectorURL();
  const { webSocket: socket } = await upgradingFetch(`http://${host}/core:user:spanlet`, {
    headers: { Upgrade: "websocket" },
  });
  if (!socket) throw new Error("The inspector refused the connection.");
  socket.accept();
  const ask = (id: number, method: string): Promise<Record<string, number>> =>
    new Promise((resolve) => {
      socket.addEventListener("message", ({ data }) => {
        const message = JSON.parse(data as string);
        if (message.id === id) resolve(message.result);
      });
      socket.send(JSON.stringify({ id, method }));
    });
  // The inspector takes a snapshot only after a full collection.
  if (collect) await ask(1, "HeapProfiler.takeHeapSnapshot");
  const { totalSize, usedSize, backingStorageSize } = await ask(2, "Runtime.getHeapUsage");
  socket.close();
  const { wasm } = await (await fetch(`${url}/probe`, { headers })).json();
  return { heap: totalSize, used: usedSize, buffers: backingStorageSize, wasm };
}
