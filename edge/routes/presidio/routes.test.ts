import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { withRules } from "../../../shared/rules/index.ts";
import { createApp } from "../../app.ts";

const RULES = [
  ...Object.entries({ EMAIL: "email", IP: "mac", ID: "national_id" }).map(([label, recogniser]) => ({
    label,
    recogniser,
  })),
  { label: "ID", regex: "P\\d{7}" },
];

/** It finds the first "Anna", with a score of 0.7. */
const predictMany = async (texts) =>
  texts.map((text) => {
    const start = text.indexOf("Anna");
    return { entities: start < 0 ? [] : [{ text: "Anna", label: "PER", start, end: start + 4, score: 0.7 }] };
  });
const tagger = { task: "ner", labels: ["PER"], about: { language: "en" }, predictMany };
const served = (name, model) => ({ summary: { name, hash: "sha256:0" }, open: async () => model });
const ruled = await withRules(tagger, RULES.map((rule) => JSON.stringify(rule)).join("\n"));
const app = createApp({ models: [served("pii", ruled), served("classes", { task: "classify" })] });

async function call(path, body, env = { PUBLIC: "true", LOG: "errors" }) {
  const response = await app.request(`/presidio/${path}`, body && { method: "POST", body: JSON.stringify(body) }, env);
  return { status: response.status, headers: response.headers, body: await response.json() };
}

const TEXT = "🎉 Anna, a@example.org, 536-22-1847, passport P1234567 (P1234567), P7654321, 00:1b:44:11:3a:b7, ANNA";
const types = async (options) =>
  (await call("pii/analyze", { text: TEXT, language: "en", ...options })).body.map((one) => one.entity_type).join(" ");

test("analyze gives what redaction would hide, under Presidio's names and in code points", async () => {
  const { body, headers } = await call("pii/analyze", {
    text: TEXT,
    language: "en-GB",
    entities: null,
    correlation_id: "7",
  });
  expect(body[0]).toEqual({ entity_type: "PERSON", start: 2, end: 6, score: 0.7, analysis_explanation: null });
  expect(headers.get("X-Correlation-Id")).toBe("7");
  expect(await types()).toBe("PERSON EMAIL_ADDRESS US_SSN US_PASSPORT US_PASSPORT ID MAC_ADDRESS PERSON");
  expect((await call("pii/analyze", { text: ["", "Anna"], language: "en" })).body).toMatchObject([[], [{ start: 0 }]]);
});

test("entities, score_threshold and allow_list narrow the results", async () => {
  expect(await types({ entities: ["US_SSN", "PERSON"] })).toBe("PERSON US_SSN PERSON");
  expect(await types({ entities: ["EMAIL_ADDRESS", "PERSON"], score_threshold: 0.8 })).toBe("EMAIL_ADDRESS");
  expect(await types({ entities: ["PERSON"], allow_list: ["Anna"] })).toBe("PERSON");
  expect((await call("pii/supportedentities?language=en")).body).toContain("UK_NHS");
});

test.each([
  [{ entities: ["URL"] }, /does not find "URL"/],
  [{ language: "de" }, /not for "de"/],
  [{ context: ["phone"] }, /"context" is not supported/],
  [{ ad_hoc_recognizers: [{}] }, /rules file/],
  [{ return_decision_process: true }, /not supported/],
  [{ allow_list_match: "regex" }, /Use "exact"/],
  [{ regex_flags: 2 }, /regex_flags/],
])("analyze refuses %j", async (options, error) => {
  const reply = await call("pii/analyze", { text: TEXT, language: "en", ...options });
  expect(reply).toMatchObject({ status: 422, body: { error: expect.stringMatching(error) } });
});

test("the routes need a key and a tagger", async () => {
  const body = { text: TEXT, language: "en" };
  expect((await call("pii/analyze", body, { API_KEYS: "key", LOG: "errors" })).status).toBe(401);
  expect((await call("classes/analyze", body)).body.error).toMatch(/need a tagger/);
});

const results = (...list) => list.map(([entity_type, start, end, score = 1]) => ({ entity_type, start, end, score }));
const anonymize = (analyzer_results, anonymizers) =>
  call("pii/anonymize", { text: "🎉 Anna Berg left", analyzer_results, anonymizers });

test("anonymize lists its items last first, where they lie in the new text", async () => {
  expect((await anonymize(results(["B", 12, 16], ["A", 2, 6, 0.5]))).body).toEqual({
    text: "🎉 <A> Berg <B>",
    items: [
      { start: 11, end: 14, entity_type: "B", text: "<B>", operator: "replace", score: 1 },
      { start: 2, end: 5, entity_type: "A", text: "<A>", operator: "replace", score: 0.5 },
    ],
  });
});

test.each([
  [[], "🎉 Anna Berg left"],
  [results(["A", 2, 6], ["A", 7, 11]), "🎉 <A> left"],
  [results(["A", 2, 9], ["A", 7, 11]), "🎉 <A> left"],
  [results(["A", 2, 11, 0.1], ["B", 7, 11]), "🎉 <A> left"],
  [results(["A", 2, 11], ["B", 2, 11, 0.1]), "🎉 <A> left"],
  [results(["A", 2, 9], ["B", 7, 11]), "🎉 <A><B> left"],
])("the results %j give %j", async (list, text) => {
  expect((await anonymize(list)).body.text).toBe(text);
});

const SALT = "sixteen letters.";

test.each([
  [{ type: "replace", new_value: "X" }, "X"],
  [{ type: "redact" }, ""],
  [{ type: "keep" }, "🎉 Anna"],
  [{ type: "mask", masking_char: "*", chars_to_mask: 3, from_end: false }, "***nna"],
  [{ type: "mask", masking_char: "#", chars_to_mask: 99, from_end: true }, "######"],
  [{ type: "hash", hash_type: "sha512", salt: SALT }, createHash("sha512").update(`🎉 Anna${SALT}`).digest("hex")],
])("the operator %j", async (operator, text) => {
  expect((await anonymize(results(["A", 0, 6]), { DEFAULT: operator })).body.text).toBe(`${text} Berg left`);
});

test("a hash with no salt differs each time", async () => {
  const hashed = async () => (await anonymize(results(["A", 2, 6]), { A: { type: "hash" } })).body.text;
  expect(await hashed()).not.toBe(await hashed());
});

test.each([
  [results(["A", 2, 17]), undefined],
  [results(["A", 6, 2]), undefined],
  [results(["A", 2, 6]), { A: { type: "encrypt", key: SALT } }],
  [results(["A", 2, 6]), { A: { type: "hash", salt: "short" } }],
])("anonymize refuses %j with %j", async (list, anonymizers) => {
  expect((await anonymize(list, anonymizers)).status).toBe(422);
});
