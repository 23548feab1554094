import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withRules } from "./index.ts";

/** A tagger that finds what is marked in `[Anna|PER] left`. */
function taggerFor(marked) {
  const entities = [];
  let removed = 0;
  const text = marked.replace(/\[([^|]+)\|(\w+)\]/g, (whole, text, label, at) => {
    entities.push({ text, label, start: at - removed, end: at - removed + text.length, score: 0.5 });
    removed += whole.length - text.length;
    return text;
  });
  return { text, tagger: { task: "ner", labels: ["PER"], predictMany: async () => [{ entities }] } };
}

const linesOf = (rules) => rules.map((rule) => JSON.stringify(rule)).join("\n");

async function apply(marked, ...rules) {
  const { text, tagger } = taggerFor(marked);
  const { entities } = await (await withRules(tagger, linesOf(rules))).predict(text);
  return entities.reduceRight(
    (out, { start, end, label, text }) => `${out.slice(0, start)}[${text}|${label}]${out.slice(end)}`,
    text,
  );
}

const x = (pattern, more) => ({ label: "X", pattern, ...more });
const re = (regex, more) => ({ label: "X", regex, ...more });
const LONG = `https://example.com/${"a".repeat(40)}`;

test.each([
  // Phrases.
  ["Acme's Acmes acme ACME", [x("Acme")], "[Acme|X]'s Acmes acme ACME"],
  ["acme ACME", [x("Acme", { ignore_case: true })], "[acme|X] [ACME|X]"],
  ["New\n York", [x("New York")], "[New\n York|X]"],
  ["Cafe\u0301 O’Neil", [x("Café"), x("O'Neil")], "[Cafe\u0301|X] [O’Neil|X]"],
  ["東京都の東京", [x("東京都")], "[東京都|X]の東京"],
  ["New York City, New York, New", [x("New York"), x("New York City")], "[New York City|X], [New York|X], New"],
  [
    "US us",
    [x("us", { ignore_case: true }), { label: "Y", phrases: ["US"] }, { label: "Z", phrases: ["US"] }],
    "[US|Y] [us|X]",
  ],
  [`${LONG}1 ${LONG}2`, [x(`${LONG}2`)], `${LONG}1 [${LONG}2|X]`],
  // Expressions.
  ["tel555-1234 🎉 555-9999", [re("\\d{3}-\\d{4}")], "tel[555-1234|X] 🎉 [555-9999|X]"],
  ["Order 12, page 13", [re("order (?<entity>\\d+)", { ignore_case: true })], "Order [12|X], page 13"],
  ["🎉a🎉", [re("a*")], "🎉[a|X]🎉"],
  // Against the model.
  ["[Apple|PER] and [Anna|PER]", [x("Apple")], "[Apple|X] and [Anna|PER]"],
  ["[Anna|PER] [Berg|PER] Hall", [x("Anna Berg Hall")], "[Anna Berg Hall|X]"],
  ["[Bank of Oslo|ORG]", [x("Oslo")], "[Bank of Oslo|ORG]"],
  ["[Bank of Oslo|ORG]", [x("Oslo", { override: true })], "Bank of [Oslo|X]"],
  ["[Oslo|PER] Oslo", [x("Oslo", { override: false })], "[Oslo|PER] [Oslo|X]"],
  ["[May|PER], [May Lind|PER], May", [{ label: "O", phrases: ["May"] }], "May, [May Lind|PER], May"],
])("%j with %j", async (marked, rules, expected) => {
  expect(await apply(marked, ...rules)).toBe(expected);
});

test("phrases match as a plain search over words does", async () => {
  const words = (minLength, maxLength) => fc.array(fc.constantFrom("a", "b", "A", "ab"), { minLength, maxLength });
  const property = fc.asyncProperty(words(0, 12), fc.array(words(1, 3), { maxLength: 8 }), async (text, phrases) => {
    const expected = [];
    for (let at = 0; at < text.length; ) {
      const length = Math.max(
        0,
        ...phrases.filter((phrase) => phrase.every((word, i) => text[at + i] === word)).map(({ length }) => length),
      );
      expected.push(length > 0 ? `[${text.slice(at, at + length).join(" ")}|X]` : text[at]);
      at += length || 1;
    }
    expect(await apply(text.join(" "), { label: "X", phrases: phrases.map((phrase) => phrase.join(" ")) })).toBe(
      expected.join(" "),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("100,000 phrases are all found, and as many others are not", async () => {
  const names = (from) => Array.from({ length: 100_000 }, (_, i) => `Firm${from + i} Ltd`);
  const tagger = await withRules(taggerFor("").tagger, linesOf([{ label: "X", phrases: names(0) }]));
  expect((await tagger.predict(names(0).join(" "))).entities.length).toBe(100_000);
  expect((await tagger.predict(names(100_000).join(" "))).entities).toEqual([]);
});

test("an expression that would backtrack for ever ends", async () => {
  expect(await apply(`${"a".repeat(20_000)}!`, re("(a+)+$"))).not.toContain("|X]");
});

test("a match widens to the caller's tokens, and one between tokens is dropped", async () => {
  const tagger = await withRules(taggerFor("").tagger, linesOf([re("\\d"), re("\\s"), x("New York")]));
  const { entities, tags } = await tagger.predict(
    { tokens: ["🎉", "a1b2", "", "New", "York"] },
    { offsets: "codepoint" },
  );
  expect(tags).toEqual(["O", "B-X", "O", "B-X", "I-X"]);
  expect(entities[0]).toEqual({ text: "a1b2", label: "X", start: 2, end: 6, score: 1 });
});

describe("a rules file", () => {
  const read = (text) => withRules(taggerFor("").tagger, text, "a.rules.jsonl");

  test("may have a byte order mark, blank lines, nulls and any line ends", async () => {
    const text =
      '\ufeff{"label": "A", "pattern": "a", "id": 1, "regex": null}\r\n\r\n {"label": "O", "pattern": "b"}\r{"label": "C", "regex": "c"}';
    expect((await read(text)).labels).toEqual(["PER", "A", "C"]);
  });

  test.each([
    ["Acme", /not JSON/],
    ['{"label": "X", "regex": "\\d"}', /backslash is written twice/],
    ['{"label": "X", "regex": "\\bA"}', /backspace/],
    ["[]", /not a JSON object/],
    ['{"label": "X"}', /one of "phrases"/],
    ['{"pattern": "a"}', /needs a "label"/],
    ['{"label": "X", "phrase": "a"}', /no field "phrase"/],
    ['{"label": "X", "phrases": ["a", " "]}', /none of them blank/],
    ['{"label": "X", "pattern": [{"LOWER": "a"}]}', /token pattern/],
    ['{"label": "X", "pattern": "[A-Z]+"}', /looks like an expression/],
    ['{"label": "X", "pattern": "a", "override": "yes"}', /true or false/],
    ['{"label": "X", "regex": "a(?=b)"}', /RE2/],
    [JSON.stringify(x("a ".repeat(65))), /65 tokens/],
  ])("is refused by line and cause (%#)", async (line, cause) => {
    const { name, message } = await read(`\n${line}`).catch((error) => error);
    expect([name, message, message]).toEqual([
      "SpanletError",
      expect.stringMatching(/^a\.rules\.jsonl:2: /),
      expect.stringMatching(cause),
    ]);
  });

  test("is for a tagger", async () => {
    await expect(withRules({ task: "classify" }, "")).rejects.toThrow(/not a tagger/);
  });
});
