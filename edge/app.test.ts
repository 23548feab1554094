import fc from "fast-check";
import { Hono } from "hono";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { selectEntities } from "../shared/index.ts";
import { app, models, OPEN, post } from "../test/worker/app.ts";
import { namesIn } from "../test/worker/typed-client.ts";
import { awkwardText } from "../test/worker/unicode.ts";
import { createApp } from "./index.ts";
import { jsonBody } from "./middleware/json-body.ts";

const document = await (await app.request("/openapi.json", {}, OPEN)).json();
const operation = document.paths["/v1/models/{name}"].post;
const requestSchema = operation.requestBody.content["application/json"].schema;
const replySchema = z.fromJSONSchema(operation.responses[200].content["application/json"].schema);

describe("/openapi.json", () => {
  test("has every route", () => {
    const routes = app.routes.filter(
      ({ method, path }) => method !== "ALL" && !["/", "/*", "/openapi.json"].includes(path),
    );
    const documented = Object.entries(document.paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method} ${path}`),
    );
    expect(new Set(documented)).toEqual(
      new Set(routes.map(({ method, path }) => `${method.toLowerCase()} ${path.replace(":name", "{name}")}`)),
    );
  });

  test("has the limits and descriptions of the fields", () => {
    expect(requestSchema.properties.max_tokens).toMatchObject({
      minimum: 1,
      maximum: 4096,
      description: expect.any(String),
    });
  });
});

test("works under a path of another app, and through the typed client", async () => {
  const outer = new Hono().route("/nlp", app).get("/own", (c) => c.text("mine"));
  const call = (name) =>
    namesIn("Anna left .", name, "http://localhost/nlp", (url, init) => outer.request(url, init, OPEN));
  expect(await call("tagger")).toEqual(["Anna"]);
  await expect(call("nope")).rejects.toThrow(/no model/);
  expect((await (await outer.request("/nlp/openapi.json", {}, OPEN)).json()).servers).toEqual([{ url: "/nlp" }]);
  expect(await (await outer.request("/own")).text()).toBe("mine");
});

test.each([
  ["/nlp", "/nlp"],
  ["/nlp", "/nlp/"],
  ["/nlp/", "/nlp/"],
  ["/:team/nlp", "/ours/nlp/"],
])("mounted at %s, %s is the playground, and other paths still need a key", async (mount, path) => {
  const get = (url) => new Hono().route(mount, app).request(url, {}, { API_KEYS: "key", LOG: "errors" });
  expect(await (await get(path)).text()).toBe(await (await app.request("/", {}, OPEN)).text());
  expect((await get(`${path.replace(/\/$/, "")}/v1/models/`)).status).toBe(401);
});

describe("the log", () => {
  test("has a line for each request, with its id and nothing that the caller sent", async () => {
    using log = vi.spyOn(console, "log").mockImplementation(() => {});
    const call = (path, body, key = "secret-key") =>
      post(path, body, { API_KEYS: "secret-key" }, { Authorization: `Bearer ${key}` });
    const replies = [
      await call("/v1/models/tagger?q=secret", { text: "secret" }),
      await call("/v1/models/secret", "secret"),
      await call("/hf/tagger", "secret"),
      await call("/hf/tagger", {}, "hf_secret"),
      await call("/label-studio/tagger/setup", { access_token: "secret" }),
    ];
    const entries = log.mock.calls.map(([line]) => JSON.parse(line));
    expect(entries.map(({ request_id, status }) => [request_id, status])).toEqual(
      replies.map(({ headers, status }) => [headers.get("X-Request-Id"), status]),
    );
    expect(entries[0]).toMatchObject({ method: "POST", route: "/v1/models/:name", model: "tagger" });
    expect(JSON.stringify(entries)).not.toContain("secret");
  });

  test("says where a failure arose, and keeps its message from both the log and the caller", async () => {
    using log = vi.spyOn(console, "error").mockImplementation(() => {});
    const predictMany = async ([text]) => Promise.reject(new RangeError(text));
    const broken = createApp({ models: [{ ...models[0], open: async () => ({ task: "classify", predictMany }) }] });
    const response = await broken.request(
      "/v1/models/classifier",
      { method: "POST", body: '{"text": "secret\\n    at secret"}' },
      OPEN,
    );
    const [[line]] = log.mock.calls;
    expect([response.status, (await response.json()).error]).toEqual([
      500,
      expect.stringContaining(JSON.parse(line).request_id),
    ]);
    expect(line).toMatch(/RangeError.*app\.test\.ts/);
    expect(line).not.toContain("secret");
  });
});

test("checking a body stops at its first fault", async () => {
  const seen = vi.fn(() => false);
  const checking = createApp({ models }).post("/list", jsonBody(z.array(z.custom(seen))));
  expect((await checking.request("/list", { method: "POST", body: "[1, 2, 3]" }, OPEN)).status).toBe(422);
  expect(seen).toHaveBeenCalledOnce();
});

describe("for any input", () => {
  const SLICES = {
    utf16: (text, start, end) => text.slice(start, end),
    codepoint: (text, start, end) => [...text].slice(start, end).join(""),
    utf8: (text, start, end) => Buffer.from(text).toString("utf8", start, end),
  };

  test.each(Object.keys(SLICES))("offsets in %s slice the text as it was sent", async (offsets) => {
    let found = 0;
    const inputs = fc.oneof(
      fc.record({ text: awkwardText }),
      fc.record({ tokens: fc.array(awkwardText, { maxLength: 4 }) }),
    );
    const property = fc.asyncProperty(
      inputs,
      fc.constantFrom("tagger", "ruled"),
      fc.boolean(),
      async (input, name, redact) => {
        const text = input.text ?? input.tokens.join(" ");
        const { body } = await post(`/v1/models/${name}`, { ...input, offsets, redact });
        const asSent = (part) => (offsets === "utf8" ? part.toWellFormed() : part);
        let at = 0;
        for (const { start, end, text: entity } of body.entities) {
          expect(start).toBeGreaterThanOrEqual(at);
          expect(SLICES[offsets](text, start, end)).toBe(asSent(entity));
          at = end;
          found++;
        }
        // Redaction hides more than `entities` tells, and is the same in whatever unit they are given.
        const model = await models.find(({ summary }) => summary.name === name).open();
        const [{ redacted }] = await selectEntities(model, [input.text ?? input], { redact });
        expect(body.redacted).toBe(redacted);
        expect(body.tags?.length).toBe(input.tokens?.length);
      },
    );
    await fc.assert(property, { seed: 6, numRuns: 150 });
    expect(found).toBeGreaterThan(100);
  });

  const wild = fc.oneof(fc.jsonValue({ maxDepth: 2 }), awkwardText);
  const mostly = (usual) => fc.oneof({ arbitrary: usual, weight: 9 }, { arbitrary: wild, weight: 1 });
  const texts = fc.array(awkwardText, { maxLength: 3 });
  const values = fc.oneof(
    fc.constantFrom(0, 1, 2, 0.5, 1e-320, -1, 1e308, true, false, null, "none", "utf8", "sigmoid", [], ["PER"]),
    texts,
  );
  const optionsOf = (fields) => fc.dictionary(fc.constantFrom(...fields, "__proto__"), mostly(values), { maxKeys: 2 });
  const merged = (...parts) => fc.tuple(...parts).map((all) => Object.fromEntries(all.flatMap(Object.entries)));
  const fieldsOf = (path) => document.paths[path].post.requestBody.content["application/json"].schema.properties;
  const config =
    '<View><Labels name="a" toName="t" value="$o"/><Choices name="b" toName="t" value="$o"/><Text name="t" value="$x"/></View>';
  const parameters = optionsOf(Object.keys(fieldsOf("/hf/{name}").parameters.anyOf[0].properties));

  test.each([
    [
      "/v1/models/{name}",
      fc.oneof(fc.record({ text: awkwardText }), fc.record({ texts }), fc.record({ tokens: texts })),
    ],
    ["/hf/{name}", fc.record({ inputs: fc.oneof(awkwardText, texts), parameters })],
    ["/hf/{name}/v1/completions", fc.record({ prompt: fc.oneof(awkwardText, texts) })],
    [
      "/label-studio/{name}/predict",
      fc.record({
        tasks: fc.array(mostly(fc.record({ data: fc.record({ x: wild }) })), { maxLength: 2 }),
        label_config: mostly(fc.constant(config)),
      }),
    ],
  ])("%s gives a result or a 4xx", async (path, usual) => {
    const statuses = new Set();
    const bodies = mostly(merged(usual, optionsOf(Object.keys(fieldsOf(path)))));
    const property = fc.asyncProperty(fc.constantFrom(...models), bodies, async ({ summary }, request) => {
      const { status, body, events } = await post(path.replace("{name}", summary.name), request);
      statuses.add(status);
      if (status !== 200) expect([Math.floor(status / 100), typeof body.error]).toEqual([4, "string"]);
      else if (body && path.startsWith("/v1")) replySchema.parse(body);
      expect(events.filter((event) => event.startsWith('{"error"'))).toEqual([]);
    });
    await fc.assert(property, { seed: 6, numRuns: 500 });
    expect([...statuses].sort()).toEqual([200, 400, 422]);
  });
});
