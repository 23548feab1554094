// Another worker calls the deployed bundle through its entrypoint `Models`.

import { afterAll, expect, test } from "vitest";
import { post } from "./app.ts";
import { usualBundle } from "./served.ts";
import { startWorker } from "./workerd.ts";

const caller = `export default {
  async fetch(request, env) {
    const [method, ...args] = await request.json();
    if (method === "fetch") return env.NLP.fetch(...args);
    return Response.json(await env.NLP[method](...args).catch((error) => ({ thrown: error.message })));
  },
};`;

// It has no keys, and its rate limits allow one request.
const worker = await startWorker(await usualBundle(), { caller, rateLimit: 1, vars: { MAX_TEXTS: "2" } });
afterAll(worker.stop);

async function send(...call) {
  const other = await worker.miniflare.getWorker("caller");
  return other.fetch("http://localhost/", { method: "POST", body: JSON.stringify(call) });
}
const call = async (...args) => (await send(...args)).json();

test.each([
  ["ruled", { text: "🎉 Anna lives in Oslo . ORD-1234", redact: true, offsets: "codepoint" }],
  ["tagger", { text: "Anna left . ".repeat(5000) }],
  ["classifier", { texts: ["a great film", ""] }],
  ["writer", { text: "Anna", seed: 1, max_tokens: 300 }],
])("predict gives what %s gives over HTTP", async (name, request) => {
  expect(await call("predict", name, request)).toEqual((await post(`/v1/models/${name}`, request)).body);
});

test.each([
  [["nope", { text: "a" }], /no model "nope".*tagger/],
  [["..", { text: "a" }], /name of a model/],
  [["tagger/../writer", { text: "a" }], /no model/],
  [["tagger", "Anna"], /name of a model and a request/],
  [["tagger", null], /must be an object/],
  [["tagger", { text: 1 }], /"text" is 1/],
  [["tagger", { texts: ["a", "b", "c"] }], /at most 2/],
  [["tagger", { text: "é".repeat(2 ** 19) }], /over the limit/],
  [["tagger", { text: "Anna", stream: true }], /call fetch/],
])("a mistake is thrown with its text (%#)", async (args, message) => {
  expect((await call("predict", ...args)).thrown).toMatch(message);
});

test("list names the models, and fetch streams", async () => {
  expect((await call("list")).models.map(({ name }) => name)).toContain("tagger");
  const body = JSON.stringify({ text: "Anna", max_tokens: 3, stream: true });
  const events = await (await send("fetch", "https://nlp/v1/models/writer", { method: "POST", body })).text();
  expect(events.match(/^data: /gm)).toHaveLength(3);
});

test("the public routes stay closed", async () => {
  await call("predict", "tagger", { text: "Anna" });
  expect((await fetch(`${worker.url}/v1/models`)).status).toBe(403);
});
