import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { withRules } from "../../../shared/index.ts";
import { app, models, OPEN, post } from "../../../test/worker/app.ts";
import { tinyModels } from "../../../test/worker/served.ts";
import { createApp } from "../../index.ts";

const run = async (name, request) => (await post(`/v1/models/${name}`, request)).body;

test("the list and each reply name the digest of the model's file", async () => {
  const digest = async (file) =>
    `sha256:${createHash("sha256")
      .update(readFileSync(`${await tinyModels()}/${file}`))
      .digest("hex")}`;
  const [hash, rules_hash] = [await digest("ruled.onnx"), await digest("ruled.rules.jsonl")];
  const listed = (await (await app.request("/v1/models", {}, OPEN)).json()).models;
  expect(listed.map(({ name }) => name)).toEqual(["classifier", "ruled", "tagger", "writer"]);
  expect(listed[1]).toMatchObject({ task: "ner", hash, rules_hash, labels: ["LOC", "ORG", "PER", "PRODUCT", "ORDER"] });
  for (const [path, request] of [
    ["/v1/models/ruled", { text: "" }],
    ["/v1/models/ruled", {}],
    ["/hf/ruled", { inputs: "" }],
    ["/label-studio/ruled/setup", {}],
  ]) {
    const { headers } = await post(path, request);
    expect([headers.get("X-Model-Hash"), headers.get("X-Rules-Hash")]).toEqual([hash, rules_hash]);
  }
});

describe("a tagger", () => {
  const text = "Anna Berg lives in Oslo .";

  test("answers what curl -d sends", async () => {
    const { body } = await post("/v1/models/tagger", { text }, OPEN, {
      "Content-Type": "application/x-www-form-urlencoded",
    });
    expect(body).toEqual({
      model: "tagger",
      offsets: "utf16",
      entities: [
        { text: "Anna Berg", label: "PER", start: 0, end: 9, score: expect.any(Number) },
        { text: "Oslo", label: "LOC", start: 19, end: 23, score: expect.any(Number) },
      ],
    });
  });

  test.each([
    [
      "Paris loves Paris",
      "utf16",
      [
        [0, 5],
        [12, 17],
      ],
    ],
    ["🎉🎉 Anna left", "utf16", [[5, 9]]],
    ["🎉🎉 Anna left", "codepoint", [[3, 7]]],
    ["🎉🎉 Anna left", "utf8", [[9, 13]]],
    ["Hi\r\nAnna", "utf16", [[4, 8]]],
    ["a\u200c Anna Berg", "utf16", [[3, 12]]],
    [
      "田中さんと鈴木さん",
      "utf16",
      [
        [0, 2],
        [5, 7],
      ],
    ],
    [`${"It rained. ".repeat(1000)}Anna left.`, "utf16", [[11000, 11004]]],
    ["", "utf16", []],
    [" \n\t", "utf16", []],
  ])("finds the names at their offsets (%#)", async (text, offsets, ranges) => {
    // The tiny model has never seen an emoji or a lone letter, and may take either for a name.
    const entities = (await run("tagger", { text, offsets })).entities.filter((one) => !/^(🎉+|a)$/u.test(one.text));
    expect(entities.map(({ start, end }) => [start, end])).toEqual(ranges);
  });

  test("gives a text the same answer alone and beside others", async () => {
    const { entities } = await run("tagger", { text: "Jordan won" });
    const { results } = await run("tagger", { texts: [text.repeat(40), "Jordan won", ""] });
    expect(entities).toHaveLength(1);
    expect(results.slice(1)).toEqual([{ entities }, { entities: [] }]);
  });

  test("writes a long reply in pieces, with nothing lost", async () => {
    const long = 'Anna met "Omar" in Oslo 🎉. '.repeat(1000);
    const [expected] = await (await models[2].open()).predictMany([long]);
    expect(expected.entities.length).toBeGreaterThan(1500);
    expect(await run("tagger", { texts: [long, ""] })).toEqual({
      model: "tagger",
      offsets: "utf16",
      results: [expected, { entities: [] }],
    });
  });

  test.each([
    [{ redact: true }, ["PER", "LOC"], "[PER] lives in [LOC] ."],
    [{ redact: ["LOC"] }, ["PER", "LOC"], "Anna Berg lives in [LOC] ."],
    [{ redact: true, labels: ["PER"] }, ["PER"], "[PER] lives in Oslo ."],
    [{ redact: ["PER"], labels: ["LOC"] }, ["LOC"], "[PER] lives in Oslo ."],
    [{ redact: true, offsets: "utf8", text: "田中 lives in Oslo ." }, ["PER", "LOC"], "[PER] lives in [LOC] ."],
    [{ redact: false, labels: [] }, [], undefined],
  ])("%j", async (options, labels, redacted) => {
    const reply = await run("tagger", { text, ...options });
    expect([reply.entities.map(({ label }) => label), reply.redacted]).toEqual([labels, redacted]);
  });

  test("min_score keeps the entities that reach it", async () => {
    const mixed = "Anna Berg lives in Zzyzx Qq . Omar met Acme";
    const { entities } = await run("tagger", { text: mixed });
    const best = Math.max(...entities.map(({ score }) => score));
    const kept = entities.filter(({ score }) => score === best);
    expect(kept.length).toBeLessThan(entities.length);
    expect((await run("tagger", { text: mixed, min_score: best })).entities).toEqual(kept);
  });

  test("tags follow the filters and the rules", async () => {
    const tokens = text.split(" ");
    expect((await run("tagger", { tokens })).tags).toEqual(["B-PER", "I-PER", "O", "O", "B-LOC", "O"]);
    expect((await run("tagger", { tokens, labels: ["LOC"] })).tags).toEqual(["O", "O", "O", "O", "B-LOC", "O"]);
    expect((await run("ruled", { tokens: ["", "#ORD-1234", "rained"], labels: ["ORDER"] })).tags).toEqual([
      "O",
      "B-ORDER",
      "O",
    ]);
  });
});

describe("a classifier", () => {
  test("ranks its labels, whatever space follows the text", async () => {
    const reply = await run("classifier", { text: "good" });
    expect(reply).toMatchObject({
      model: "classifier",
      label: "positive",
      score: reply.labels[0].score,
      labels: { length: 3 },
    });
    expect(await run("classifier", { text: "good\n" })).toEqual(reply);
  });

  test.each(["", " \n"])("has no label for %j", async (text) => {
    expect(await run("classifier", { text })).toEqual({ model: "classifier", label: null, score: null, labels: [] });
  });
});

describe("a language model", () => {
  const request = { text: "Anna", seed: 7, max_tokens: 70, samples: 2, temperature: 1.5, top_k: 9, top_p: 0.9 };

  test("writes what the library writes, whole or streamed", async () => {
    const options = { seed: 7, maxTokens: 70, samples: 2, temperature: 1.5, topK: 9, topP: 0.9 };
    const expected = await (await models[3].open()).generate("Anna", options);
    expect(await run("writer", request)).toEqual({ model: "writer", ...expected });
    const events = (await post("/v1/models/writer", { ...request, stream: true })).events.map((event) =>
      JSON.parse(event),
    );
    const written = (index) =>
      events
        .filter(({ sample }) => sample === index)
        .map(({ text }) => text)
        .join("");
    expect([written(0), written(1)]).toEqual(expected.samples);
    expect(events.flatMap(({ finish }, i) => (finish ? [[i, finish]] : []))).toEqual([
      [69, "length"],
      [139, "length"],
    ]);
  });

  test("a generation that takes long enough to send spaces is still JSON", async () => {
    const expected = await (await models[3].open()).generate("Anna", { seed: 1, maxTokens: 600 });
    expect(await run("writer", { text: "Anna", seed: 1, max_tokens: 600 })).toEqual({ model: "writer", ...expected });
  });

  test("stops before a stop string", async () => {
    const { text } = await run("writer", request);
    expect((await run("writer", { ...request, stop: ["."] })).text).toBe(text.slice(0, text.indexOf(".")));
  });

  test("fills the texts with a mask, and continues the others", async () => {
    const texts = ["Omar", "Anna lives [MASK] Oslo.", "It"];
    const { results } = await run("writer", { ...request, text: undefined, texts });
    expect(results[1].fills[0].text).toBe("in");
    for (const [i, text] of texts.entries())
      expect({ model: "writer", ...results[i] }).toEqual(await run("writer", { ...request, text }));
  });
});

test.each([
  ["nope", { text: "" }, 404, /no model "nope".*classifier, ruled, tagger, writer/],
  ["__proto__", { text: "" }, 404, /no model/],
  ["tagger/more", { text: "" }, 404, /no such route/],
  ["tagger", "{text: 1}", 400, /not valid JSON/],
  ["tagger", "", 400, /not valid JSON/],
  ["tagger", [], 422, /The body is a list of 0, but must be an object/],
  ["tagger", {}, 422, /none of "text", "texts" and "tokens"/],
  ["tagger", { text: "", tokens: [] }, 422, /more than one of/],
  ["tagger", { texts: ["a", 7] }, 422, /"texts\[1\]" is 7, but must be a string/],
  ["tagger", { text: "", offsets: "bytes" }, 422, /"utf16" or "codepoint" or "utf8"/],
  ["tagger", { text: "", min_score: 80 }, 422, /"min_score" is 80, but must be at most 1/],
  ["tagger", { text: "", redacted: true }, 422, /no field "redacted"/],
  ["tagger", { text: "", rules: [] }, 422, /no field "rules"/],
  ["tagger", { text: "", redact: "PER" }, 422, /true or false, or a list/],
  ["tagger", { text: "", redact: [1] }, 422, /"redact\[0\]" is 1/],
  ["tagger", { text: "", redact: ["PERSON"] }, 422, /"PERSON".*LOC, ORG, PER/],
  ["tagger", { text: "Anna", redact: true, labels: [] }, 422, /nothing would be hidden/],
  ["ruled", { texts: [], redact: true, labels: [] }, 422, /nothing would be hidden/],
  ["ruled", { tokens: ["Anna"], redact: [] }, 422, /nothing would be hidden/],
  ["ruled", { text: "Anna", redact: true, min_score: 1.5 }, 422, /"min_score" is 1.5, but must be at most 1/],
  ["ruled", { text: "Anna", redact: true, min_score: -1 }, 422, /"min_score" is -1, but must be at least 0/],
  ["ruled", { text: "Anna", redact: true, minScore: 0.5 }, 422, /no field "minScore"/],
  ["classifier", { text: "", redact: true }, 422, /"redact" is for a tagger, and classifier is a classifier/],
  ["writer", { text: "", max_tokens: 1.5 }, 422, /"max_tokens" is 1.5, but must be a whole number/],
  ["writer", { text: "[MASK] [MASK]" }, 422, /more than one \[MASK\]/],
  ["writer", { texts: ["a"], stream: true }, 422, /one "text"/],
])("%s with %j gives %i", async (name, request, status, message) => {
  expect(await post(`/v1/models/${name}`, request)).toMatchObject({
    status,
    body: { error: expect.stringMatching(message) },
  });
});

test.each([
  [{ text: "Anna Berg lives in Oslo ." }],
  [{ texts: ["Anna Berg lives in Oslo ."] }],
  [{ tokens: ["Anna", "Berg", "lives", "in", "Oslo", "."] }],
])("%j: a name that loses an overlap to a rule is still hidden whole", async (input) => {
  const { summary, open } = models.find((model) => model.summary.name === "tagger");
  const ruled = await withRules(await open(), '{"label": "PRODUCT", "phrases": ["Berg lives in"]}');
  const body = JSON.stringify({ ...input, redact: ["PER"] });
  const own = createApp({ models: [{ summary, open: async () => ruled }] });
  const reply = await (await own.request("/v1/models/tagger", { method: "POST", body }, OPEN)).json();
  const { entities, redacted } = reply.results?.[0] ?? reply;
  expect(entities).toContainEqual(expect.objectContaining({ text: "Berg lives in", label: "PRODUCT" }));
  expect(redacted).toBe("[PER] lives in Oslo .");
});

test("bytes that are not UTF-8 are refused, since offsets into them would be wrong", async () => {
  const body = Buffer.from('{"text": "Malmö"}', "latin1");
  expect((await app.request("/v1/models/tagger", { method: "POST", body }, OPEN)).status).toBe(400);
});

describe("numbered placeholders", () => {
  const hide = async (request) =>
    (await post("/v1/models/tagger", { redact: ["PER"], placeholders: "numbered", ...request })).body;

  test("stay the same across a conversation", async () => {
    const { redacted, mapping } = await hide({ text: "Anna met Omar today ." });
    expect([redacted, mapping]).toEqual(["[PER_1] met [PER_2] today .", { "[PER_1]": "Anna", "[PER_2]": "Omar" }]);
    expect(await hide({ text: "Maria met Omar today .", mapping })).toMatchObject({
      redacted: "[PER_3] met [PER_2] today .",
      mapping: { ...mapping, "[PER_3]": "Maria" },
    });
  });

  test("have one mapping for all the texts", async () => {
    const { results, mapping } = await hide({ texts: ["Anna left .", "Omar left ."] });
    expect(results.map((one) => [one.redacted, one.mapping])).toEqual([
      ["[PER_1] left .", undefined],
      ["[PER_2] left .", undefined],
    ]);
    expect((await hide({ texts: [], mapping })).mapping).toEqual({ "[PER_1]": "Anna", "[PER_2]": "Omar" });
  });

  test.each([
    [{ redact: undefined }, /"redact"/],
    [{ placeholders: "label", mapping: {} }, /"numbered"/],
    [{ mapping: { "[PER_1]": 1 } }, /must be a string/],
  ])("%j is refused", async (request, message) => {
    expect((await hide({ text: "Anna left .", ...request })).error).toMatch(message);
  });
});
