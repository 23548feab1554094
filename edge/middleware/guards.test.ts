import { describe, expect, test, vi } from "vitest";
import { app, models, OPEN, post } from "../../test/worker/app.ts";
import { createApp } from "../index.ts";

const TEXT = { text: "Anna left ." };
const KEYED = { API_KEYS: "first-key, second:key\n", LOG: "errors" };
const basic = (credentials) => `Basic ${btoa(credentials)}`;

describe("access", () => {
  test.each(["/v1/models/tagger", "/hf/tagger", "/label-studio/tagger/setup", "http://localhost/v1/models/tagger"])(
    "with no keys and no PUBLIC, %s is refused and says how to open it",
    async (path) => {
      for (const env of [{}, { API_KEYS: " , " }, { PUBLIC: "false" }, { PUBLIC: "" }]) {
        const { status, body } = await post(path, TEXT, { ...env, LOG: "errors" }, { Authorization: "Bearer x" });
        expect([status, body.error]).toEqual([403, expect.stringMatching(/secret put API_KEYS.*PUBLIC/)]);
      }
    },
  );

  test.each([
    ["/", 200],
    ["/health", 200],
    ["/v1/models", 401],
    ["/openapi.json", 401],
    ["/label-studio/tagger/health", 401],
    ["/v1/models/unknown", 401],
  ])("with no key, GET %s gives %i", async (path, status) => {
    expect((await app.request(path, {}, KEYED)).status).toBe(status);
  });

  test.each([
    ["Bearer first-key", 200],
    ["bearer second:key", 200],
    [basic("anyone:second:key"), 200],
    [basic("first-key:"), 200],
    [basic("first-key:wrong"), 401],
    [basic(":"), 401],
    ["Bearer first-ke", 401],
    ["Bearer first-keys", 401],
    ["Bearer first-key,second:key", 401],
    ["Bearer", 401],
    ["Basic !!!", 401],
    ["first-key", 401],
  ])("Authorization: %s gives %i", async (Authorization, status) => {
    expect((await post("/v1/models/tagger", TEXT, KEYED, { Authorization })).status).toBe(status);
  });

  test("a public worker lets in a token that was meant for another service", async () => {
    const env = { ...KEYED, PUBLIC: true };
    expect((await post("/v1/models/tagger", TEXT, env, { Authorization: "Bearer hf_x" })).status).toBe(200);
  });

  test.each([
    [{ Host: "localhost:8787" }, {}, 200],
    [{ Host: "127.0.0.1:8787", Origin: "http://127.0.0.1:8787" }, {}, 200],
    [{ Host: "host.docker.internal:8787" }, {}, 200],
    [{ Host: "localhost.example" }, {}, 403],
    [{ Host: "localhost", Origin: "https://other.example" }, {}, 403],
    [{ Host: "localhost", Origin: "null" }, {}, 403],
    [{ Host: "localhost", Origin: "https://other.example" }, { CORS_ORIGINS: "https://other.example" }, 200],
    [{ Host: "other.example" }, KEYED, 401],
    [{ Host: "other.example", Authorization: "Bearer first-key" }, KEYED, 200],
  ])("with PUBLIC=local, %j and %j gives %i", async (headers, env, status) => {
    expect((await post("/v1/models/tagger", TEXT, { ...OPEN, ...env, PUBLIC: "local" }, headers)).status).toBe(status);
  });

  test.each([{ PUBLIC: "yes" }, { MAX_TEXTS: "many" }, { CORS_ORIGINS: "example.com" }])("%o is named", async (env) => {
    using _ = vi.spyOn(console, "error").mockImplementation(() => {});
    const { status, body } = await post("/v1/models/tagger", TEXT, env);
    expect([status, body.error]).toEqual([500, expect.stringContaining(Object.keys(env)[0])]);
  });
});

describe("rate limits", () => {
  function allowing(most) {
    const counts = new Map();
    return {
      counts,
      limit: async ({ key }) => ({ success: counts.set(key, (counts.get(key) ?? 0) + 1).get(key) <= most }),
    };
  }

  test("each key has its own count, under a name that does not give the key away", async () => {
    const env = { ...KEYED, KEY_RATE_LIMITER: allowing(1), ADDRESS_RATE_LIMITER: allowing(0) };
    const call = (key) => post("/v1/models/tagger", TEXT, env, { Authorization: `Bearer ${key}` });
    const replies = [await call("first-key"), await call("first-key"), await call("second:key"), await call("wrong")];
    expect(replies.map(({ status }) => status)).toEqual([200, 429, 200, 429]);
    expect(replies[1].headers.get("Retry-After")).toBe("60");
    expect([...env.KEY_RATE_LIMITER.counts.keys()].join()).not.toContain("key");
  });

  test("two workers with different models count apart, though they share a binding", async () => {
    const env = { ...OPEN, ADDRESS_RATE_LIMITER: allowing(1) };
    const statuses = [];
    for (const some of [models.slice(0, 2), models.slice(2), models.slice(0, 2).toReversed()]) {
      statuses.push((await createApp({ models: some }).request("/v1/models", {}, env)).status);
    }
    expect(statuses).toEqual([200, 200, 429]);
  });

  test("callers with no key are counted by address, and an IPv6 /64 is one address", async () => {
    const env = { ...OPEN, ADDRESS_RATE_LIMITER: allowing(1) };
    const statuses = [];
    for (const address of [
      "192.0.2.1",
      "192.0.2.2",
      "192.0.2.1",
      "2001:db8::1",
      "2001:db8:0:0:7::",
      "2001:db8:0:1::",
    ]) {
      statuses.push((await post("/v1/models/tagger", TEXT, env, { "CF-Connecting-IP": address })).status);
    }
    expect(statuses).toEqual([200, 200, 429, 200, 429, 200]);
    expect(
      (await post("/v1/models/tagger", TEXT, { ...OPEN, ADDRESS_RATE_LIMITER: allowing(0), RATE_LIMITS: "off" }))
        .status,
    ).toBe(200);
  });
});

describe("CORS", () => {
  const ALLOW = "Access-Control-Allow-Origin";

  test.each([
    [undefined, "https://app.example", null],
    ["https://App.example/, https://b.example", "https://app.example", "https://app.example"],
    [["https://app.example"], "https://app.example.org", null],
    ["*", "https://any.example", "*"],
  ])("with origins %j, %s gets %s, on a refusal too", async (CORS_ORIGINS, Origin, allowed) => {
    const env = { ...KEYED, CORS_ORIGINS };
    const preflight = await app.request("/v1/models/tagger", { method: "OPTIONS", headers: { Origin } }, env);
    const refused = await post("/v1/models/tagger", TEXT, env, { Origin });
    const answered = await post("/v1/models/tagger", TEXT, env, { Origin, Authorization: "Bearer first-key" });
    expect([preflight, refused, answered].map(({ headers }) => headers.get(ALLOW))).toEqual([
      allowed,
      allowed,
      allowed,
    ]);
    expect([preflight.status, refused.status, answered.status]).toEqual([CORS_ORIGINS ? 204 : 401, 401, 200]);
  });
});

describe("limits", () => {
  test("a body of exactly 1 MB is read, and one byte more is not", async () => {
    const sized = (size) => JSON.stringify(TEXT).padEnd(size);
    expect((await post("/v1/models/tagger", sized(2 ** 20))).status).toBe(200);
    const { status, body } = await post("/v1/models/tagger", sized(2 ** 20 + 1));
    expect([status, body.error]).toEqual([413, expect.stringContaining("1048576 bytes")]);
  });

  test.each([
    ["never ends", { pull: (stream) => stream.enqueue(new Uint8Array(50_000)) }, 413],
    ["stalls past the limit", { start: (stream) => stream.enqueue(new Uint8Array(2 ** 20 + 1)) }, 413],
    ["breaks off", { pull: (stream) => stream.error(new Error()) }, 400],
  ])("a chunked body that %s is refused", async (_, source, status) => {
    const request = { method: "POST", body: new ReadableStream(source), duplex: "half" };
    expect((await app.request("/hf/tagger", request, OPEN)).status).toBe(status);
  });

  test("a body may come a byte at a time", async () => {
    const body = ReadableStream.from([...Buffer.from('{"inputs": "田中 left ."}')].map((byte) => Uint8Array.of(byte)));
    const response = await app.request("/hf/tagger", { method: "POST", body, duplex: "half" }, OPEN);
    expect(await response.json()).toMatchObject([{ word: "田中" }]);
  });

  const many = (item) => new Array(257).fill(item);

  test.each([
    ["/v1/models/tagger", { texts: many("a") }, /257 texts.*256/],
    ["/hf/classifier", { inputs: many("a") }, /257 texts/],
    ["/hf/writer/v1/completions", { prompt: many("a"), max_tokens: 1 }, /257 texts/],
    ["/v1/models/writer", { texts: ["a", "b"], samples: 2, max_tokens: 1025 }, /4100 tokens.*4096/],
    ["/v1/models/writer", { text: "a", samples: 2, max_tokens: 4096, stream: true }, /8192 tokens/],
    ["/v1/models/writer", { texts: new Array(5).fill("[MASK]"), top_k: 1000 }, /5000 tokens/],
    ["/hf/writer", { inputs: "[MASK]".padEnd(20_000), parameters: { top_k: 1000 } }, /repeat 20000000 characters/],
    ["/hf/writer", { inputs: ["a", "b"], parameters: { max_new_tokens: 3000 } }, /6000 tokens/],
  ])("%s refuses too much (%#)", async (path, request, message) => {
    const { status, body } = await post(path, request);
    expect([status, body.error]).toEqual([422, expect.stringMatching(message)]);
  });

  test("the limits are settings", async () => {
    expect((await post("/v1/models/tagger", { texts: many("a") }, { ...OPEN, MAX_TEXTS: "300" })).status).toBe(200);
    expect((await post("/v1/models/writer", { text: "a" }, { ...OPEN, MAX_GENERATED_TOKENS: 49 })).status).toBe(422);
  });
});
