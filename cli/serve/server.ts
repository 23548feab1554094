import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { refusal } from "../../edge/http/errors.ts";
import { readSettings } from "../../edge/http/settings.ts";
import { type Bindings, createApp } from "../../edge/index.ts";
import { SpanletError } from "../../shared/errors.ts";
import type { Model } from "../../shared/model.ts";
import { cancellation } from "../../trainer/transformers/cancellation.ts";
import { type Entry, openEntries } from "./catalog.ts";
import { isLoopback, perMinute } from "./guards.ts";
import type { ServeOptions } from "./options.ts";
import { Queue } from "./queue.ts";

export interface Serving {
  readonly url: string;
  readonly server: Server;
  readonly entries: readonly Entry[];
}

/** Node has far more memory than a Worker. The worst bodies of this total size take about 1 GB. */
const IN_FLIGHT_BYTES = 2 ** 24;

/** nginx's status for a request whose client has left. Only the log sees it. */
const LEFT = refusal(499 as ContentfulStatusCode, "The client left.");

/** Aborts once the reply is sent, the client leaves, or the time is up. */
function lifeOf(reply: ServerResponse, seconds: number): AbortSignal {
  const life = new AbortController();
  const late = `The request took over ${seconds} seconds. Send less at a time, or raise the server's --timeout.`;
  const timer = setTimeout(() => life.abort(refusal(504, late)), 1000 * seconds);
  reply.once("close", () => {
    clearTimeout(timer);
    life.abort(LEFT);
  });
  return life.signal;
}

/** A stream's tokens are computed when its socket has room, which is outside the request's async context. */
function boundTo(life: AbortSignal, model: Model): Model {
  if (!("pieces" in model)) return model;
  return {
    ...model,
    async *pieces(prompt, options) {
      const pieces = model.pieces(prompt, options)[Symbol.asyncIterator]();
      const next = () => cancellation.run(life, () => pieces.next());
      for (let step = await next(); !step.done; step = await next()) yield step.value;
    },
  };
}

/** `isPrivate`: it has no keys, and is only for this machine's user. */
const bindingsOf = (options: ServeOptions, keys: string, isPrivate: boolean): Bindings => ({
  API_KEYS: keys,
  PUBLIC: isPrivate ? "local" : options.public,
  CORS_ORIGINS: options.corsOrigins,
  MAX_BODY_BYTES: options.maxBodyBytes,
  MAX_IN_FLIGHT_BYTES: IN_FLIGHT_BYTES,
  MAX_TEXTS: options.maxTexts,
  MAX_GENERATED_TOKENS: options.maxGeneratedTokens,
  LOG: options.log,
  RATE_LIMITS: isPrivate ? "off" : "on",
  KEY_RATE_LIMITER: perMinute(options.keyRate),
  ADDRESS_RATE_LIMITER: perMinute(options.addressRate),
});

async function listen(server: Server, { host, port }: ServeOptions): Promise<string> {
  await once(server.listen(port, host), "listening").catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === "EADDRINUSE" ? "another program does" : code;
    throw new SpanletError(`Cannot listen on port ${port} of ${host}: ${cause}. Choose another --port or --host.`);
  });
  return `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

/** Runs the worker's app on Node. `keys` are separated by commas or spaces. */
export async function serve(names: readonly string[], options: ServeOptions, keys = ""): Promise<Serving> {
  const isPrivate = !/[^\s,]/.test(keys) && !options.public;
  if (isPrivate && !isLoopback(options.host)) {
    throw new SpanletError(
      `Other machines can reach ${options.host}, and the server has no keys. ` +
        "Put some in SPANLET_API_KEYS, or open it to everyone with --public.",
    );
  }
  const env = bindingsOf(options, keys, isPrivate);
  // A wrong setting shows now, and not at the first request.
  await readSettings(env);
  const entries = await openEntries(names);
  const queue = new Queue(options.concurrency, options.queue);
  const models = entries.map(({ summary, model, heavy }) => ({
    summary,
    // Routes open a model after they have checked the key and read the body, so only valid requests take a place.
    async open() {
      if (!heavy) return model;
      const life = cancellation.getStore() as AbortSignal;
      await queue.enter(life);
      return boundTo(life, model);
    },
  }));
  const app = createApp({ models });
  const anyHeavy = entries.some(({ heavy }) => heavy);

  const server = createServer(
    getRequestListener((request, { incoming, outgoing }) => {
      // The rate limit trusts this header, which on Cloudflare no caller can set.
      if (!isPrivate)
        request.headers.set("CF-Connecting-IP", incoming.socket.remoteAddress?.replace(/^::ffff:/, "") ?? "");
      if (!anyHeavy) return app.fetch(request, env);
      return cancellation.run(lifeOf(outgoing as ServerResponse, options.timeout), async () => {
        const reply = await app.fetch(request, env);
        // A full queue may have room at any moment.
        if (reply.status === 429 && !reply.headers.has("Retry-After")) reply.headers.set("Retry-After", "1");
        return reply;
      });
    }),
  );
  return { url: await listen(server, options), server, entries };
}
