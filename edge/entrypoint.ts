// What other workers of the account call through a service binding. No request from the internet reaches a named
// entrypoint, so it asks for no key.

import { type AppOptions, createApp } from "./app.ts";
import type { Bindings } from "./http/settings.ts";
import type { PredictRequest } from "./routes/v1/request.ts";
import type { ModelList, PredictReply } from "./schemas/replies.ts";

/** The type of a service binding to the entrypoint `Models`. */
export interface ModelsService {
  /** Takes the body of `POST /v1/models/NAME` and gives its reply. What would be an error's text is thrown. */
  predict(name: string, request: Omit<PredictRequest, "stream">): Promise<PredictReply>;
  /** The reply of `GET /v1/models`. */
  list(): Promise<ModelList>;
  /** Any route of the HTTP API, for a stream or a very long reply. The URL's host does not matter. */
  fetch(input: Request | string, init?: RequestInit): Promise<Response>;
}

/** `WorkerEntrypoint` from `cloudflare:workers`, which only workerd can import. */
type Entrypoint = new (context: unknown, env: Bindings) => { readonly env: Bindings };

const TRUSTED: Bindings = { PUBLIC: "true", API_KEYS: "", RATE_LIMITS: "off" };

/** A reply of `predict` is in memory several times over: as JSON, as objects, and as the runtime sends it. */
const LONGEST_REPLY = 2 ** 23;

const ORIGIN = "https://spanlet";

async function replyOf<Reply>({ body }: Response): Promise<Reply> {
  const decoder = new TextDecoder();
  const reader = (body as ReadableStream<Uint8Array>).getReader();
  let json = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    json += decoder.decode(read.value, { stream: true });
    if (json.length <= LONGEST_REPLY) continue;
    await reader.cancel();
    throw new Error(`The reply is over ${LONGEST_REPLY} characters. Send less at a time, or read it from fetch.`);
  }
  const reply = JSON.parse(json);
  // A long generation can fail after its status was given.
  if ("error" in reply) throw new Error(reply.error);
  return reply;
}

/** Each call goes through the HTTP API's own routes, so it has their checks, limits, logs and forwarding. */
export function modelsEntrypoint(Base: Entrypoint, options: AppOptions): Entrypoint {
  const app = createApp(options);
  const trusting = new WeakMap<Bindings, Bindings>();
  const encoder = new TextEncoder();

  async function send(request: Request, env: Bindings): Promise<Response> {
    if (!trusting.has(env)) trusting.set(env, { ...env, ...TRUSTED });
    return app.fetch(request, trusting.get(env));
  }

  return class Models extends Base implements ModelsService {
    async predict(name: string, request: PredictRequest): Promise<PredictReply> {
      if (typeof name !== "string" || typeof request !== "object" || !/^\w/.test(name)) {
        throw new Error('Pass the name of a model and a request, as in predict("ner-en", { text }).');
      }
      if (request?.stream) throw new Error('predict gives a whole reply. For "stream", call fetch.');
      const body = encoder.encode(JSON.stringify(request));
      const headers = { "Content-Length": String(body.length) };
      const url = `${ORIGIN}/v1/models/${encodeURIComponent(name)}`;
      return replyOf(await send(new Request(url, { method: "POST", body, headers }), this.env));
    }

    async list(): Promise<ModelList> {
      return replyOf(await send(new Request(`${ORIGIN}/v1/models`), this.env));
    }

    /** The runtime has made one request of the caller's arguments. */
    fetch(request: Request | string): Promise<Response> {
      return send(request as Request, this.env);
    }
  };
}
