import { Hono } from "hono";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { mockServer, stop } from "../../test/fixtures/loopback.ts";
import { app, OPEN } from "../../test/worker/app.ts";
import { usualBundle } from "../../test/worker/served.ts";
import { startWorker } from "../../test/worker/workerd.ts";

const JSON_TYPE = { "Content-Type": "application/json" };
const SUMMARY = { name: "qa", task: "qa", labels: [], engine: "transformers", scores: {}, hash: "sha256:0" };

const answering =
  (status, body, headers = {}) =>
  (_, reply) =>
    reply.writeHead(status, { ...JSON_TYPE, ...headers }).end(JSON.stringify(body));

beforeEach(() => void vi.spyOn(console, "error").mockImplementation(() => {}));
afterEach(() => vi.restoreAllMocks());

async function inNode(vars) {
  return (path, init) => app.request(path, init, vars);
}

async function inWorkerd(vars) {
  const worker = await startWorker(await usualBundle(), { vars });
  onTestFinished(() => worker.stop());
  return (path, init) => fetch(worker.url + path, init);
}

async function forwardingTo(answer, vars = {}, runtime = inNode) {
  const upstream = await mockServer(answer);
  const env = {
    ...OPEN,
    FORWARD_URL: `${upstream.url}/base/`,
    FORWARD_MODELS: "qa, gpt",
    FORWARD_KEY: "inner",
    ...vars,
  };
  const get = await runtime(env);
  const post = (path = "/v1/models/qa", init = {}) => get(path, { method: "POST", body: '{"text":"a"}', ...init });
  return { upstream, env, get, post };
}

describe.each(Object.entries({ Node: inNode, workerd: inWorkerd }))("in %s", (_, runtime) => {
  test("passes on the body with its own key, and nothing else of the caller's or the server's", async () => {
    const answer = answering(200, { text: "b" }, { "X-Model-Hash": "sha256:0", "Set-Cookie": "a=b" });
    const { upstream, post } = await forwardingTo(answer, { PUBLIC: "false", API_KEYS: "outer" }, runtime);
    expect((await post()).status).toBe(401);
    const reply = await post("/v1/models/qa?outer", {
      headers: { Authorization: "Bearer outer", Cookie: "outer", "X-Other": "outer" },
    });
    expect([await reply.json(), reply.headers.get("X-Model-Hash"), reply.headers.get("Set-Cookie")]).toEqual([
      { text: "b" },
      "sha256:0",
      null,
    ]);
    expect(upstream.requests).toMatchObject([
      { url: "/base/v1/models/qa", body: '{"text":"a"}', headers: { authorization: "Bearer inner" } },
    ]);
    expect(JSON.stringify(upstream.requests)).not.toContain("outer");
  });

  test("streams as the server writes, and hangs up when the caller does", async () => {
    let timer: NodeJS.Timeout;
    onTestFinished(() => clearInterval(timer));
    const endless = (_, reply) => {
      reply.writeHead(200, { "Content-Type": "text/event-stream" });
      timer = setInterval(() => reply.write("data: 1\n\n"), 10);
    };
    const { upstream, post } = await forwardingTo(endless, { FORWARD_TIMEOUT: "600" }, runtime);
    const reader = (await post()).body.getReader();
    expect(Buffer.from((await reader.read()).value).toString()).toContain("data: 1\n\n");
    await reader.cancel();
    await upstream.requests[0].closed;
  });

  test("follows no redirect", async () => {
    const { upstream, post } = await forwardingTo(answering(307, {}, { Location: "/elsewhere" }), {}, runtime);
    expect(await (await post()).json()).toEqual({
      error: expect.stringContaining("Set FORWARD_URL to its final address"),
    });
    expect(upstream.requests).toHaveLength(1);
  });

  test.each([
    ["at once", () => {}, 504],
    ["within its reply", (_, reply) => reply.writeHead(200, JSON_TYPE).write('{"te'), 504],
    ["after the spaces of a slow reply", (_, reply) => reply.writeHead(200, JSON_TYPE).write(" "), 200],
  ])("gives up on a server that hangs %s", async (_, answer, status) => {
    const reply = await (await forwardingTo(answer, { FORWARD_TIMEOUT: "2" }, runtime)).post();
    expect([reply.status, await reply.json()]).toEqual([status, { error: expect.stringContaining("FORWARD_TIMEOUT") }]);
  });

  test("says that a server is down, and still lists and runs its own models", async () => {
    const { upstream, get, post } = await forwardingTo(() => {}, {}, runtime);
    await stop(upstream.server);
    const error = expect.stringContaining("Check that `spanlet serve` is running");
    const reply = await post();
    expect([reply.status, await reply.json()]).toEqual([502, { error }]);
    const { models, unavailable } = await (await get("/v1/models")).json();
    expect([models.length, unavailable]).toEqual([4, ["qa", "gpt"].map((name) => ({ name, error }))]);
    expect((await post("/v1/models/tagger")).status).toBe(200);
  });
});

test.each([
  [422, { error: "Send less." }, 422, "Send less."],
  [429, { error: "Busy." }, 429, "Busy."],
  [422, "no JSON of ours", 502, "not Spanlet's"],
  [401, { error: "inner" }, 502, "Set FORWARD_KEY"],
  [404, { error: "inner" }, 502, "correct FORWARD_MODELS"],
  [500, { error: "inner" }, 502, "read its log"],
  [503, { error: "inner" }, 502, "status 503"],
])("the server's %i with %j becomes %i", async (given, body, status, message) => {
  const reply = await (await forwardingTo(answering(given, body))).post();
  const { error } = await reply.json();
  expect([reply.status, error]).toEqual([status, expect.stringContaining(message)]);
  expect(error).not.toMatch(/inner|127\.0/);
});

test("a page is not passed on", async () => {
  expect((await (await forwardingTo(answering(200, "<p>", { "Content-Type": "text/html" }))).post()).status).toBe(502);
});

test("a long reply arrives whole", async () => {
  const long = { text: "a".repeat(3e6) };
  expect(await (await (await forwardingTo(answering(200, long))).post()).json()).toEqual(long);
});

test("a stream that breaks off ends with an error", async () => {
  const { upstream, post } = await forwardingTo((_, reply) =>
    reply.writeHead(200, { "Content-Type": "text/event-stream" }).write("data: 1\n\n"),
  );
  const reply = await post();
  await stop(upstream.server);
  expect(await reply.text()).toMatch(/data: \{"error":".*broke off its reply.*"\}\n\n$/);
});

test("every route of a model is forwarded, wherever the app is mounted, but not Label Studio's token", async () => {
  const { upstream, env } = await forwardingTo(answering(200, {}));
  const paths = ["/hf/qa", "/hf/gpt/v1/completions", "/label-studio/qa/predict", "/label-studio/qa/setup"];
  const mounted = new Hono().route("/nlp", app);
  for (const path of paths) await mounted.request(`/nlp${path}`, { method: "POST", body: "sent" }, env);
  await mounted.request("/nlp/v1/models/qa", {}, env);
  expect(upstream.requests.map(({ url }) => url)).toEqual([...paths, "/v1/models/qa"].map((path) => `/base${path}`));
  expect(upstream.requests.map(({ body }) => body)).toEqual(["sent", "sent", "sent", "{}", ""]);
});

test("only the named models are listed, and only sound requests for them leave the worker", async () => {
  const served = answering(200, { models: [SUMMARY, { ...SUMMARY, name: "private" }] });
  const { upstream, get, post } = await forwardingTo(served, { MAX_BODY_BYTES: 20 });
  expect(await (await post("/v1/models/private")).json()).toEqual({
    error: expect.stringContaining("writer, qa, gpt."),
  });
  expect((await post("/v1/models/qa", { body: "a".repeat(21) })).status).toBe(413);
  expect((await post("/v1/models/qa", { headers: { "X-Spanlet-Forwarded": "1" } })).status).toBe(404);
  expect(upstream.requests).toEqual([]);
  const { models, unavailable } = await (await get("/v1/models")).json();
  expect([models.slice(4), unavailable]).toEqual([
    [SUMMARY],
    [{ name: "gpt", error: expect.stringContaining("does not serve it") }],
  ]);
});

test.each([
  { FORWARD_URL: "" },
  { FORWARD_URL: "http://heavy.invalid" },
  { FORWARD_URL: "https://user:word@heavy.invalid" },
  { FORWARD_KEY: "a b" },
  { FORWARD_TIMEOUT: "soon" },
])("%j is named as the fault, and nothing is sent", async (vars) => {
  const { post } = await forwardingTo(() => {}, vars);
  const sent = vi.spyOn(globalThis, "fetch").mockRejectedValue(new Error());
  expect(await (await post()).json()).toEqual({
    error: expect.stringContaining(`variable ${Object.keys(vars)[0]} must be`),
  });
  expect(sent).not.toHaveBeenCalled();
});
