import fc from "fast-check";
import { expect, test } from "vitest";
import { Restorer, restore, restoreStream, selectEntities, withRules } from "../index.ts";

const NUMBERED = { redact: true, placeholders: "numbered" };

/** A tagger that finds the first match of each pattern, and no other. `uncertainTokens` gives words a score. */
function taggerOf(patterns, uncertainTokens = {}) {
  const first = (text, pattern, label, score) => {
    const { 0: found, index: start } = text.match(pattern) ?? {};
    return found ? [{ text: found, start, end: start + found.length, label, score }] : [];
  };
  const all = (text, entries, make) => entries.flatMap((entry) => make(text, entry)).sort((a, b) => a.start - b.start);
  const predictMany = async (texts) =>
    texts.map((text) => ({
      entities: all(text, Object.entries(patterns), (_, [label, pattern]) => first(text, pattern, label, 0.9)),
      uncertainTokens: all(text, Object.entries(uncertainTokens), (_, [word, score]) =>
        first(text, word, "PER", score),
      ),
    }));
  return { task: "ner", labels: [...new Set(["PER", ...Object.keys(patterns)])], predictMany };
}

const redacted = async (tagger, text, options = { redact: true }) =>
  (await selectEntities(tagger, [text], options))[0].redacted;

test.each([
  [
    "Dr Eva van Lind met LIND, Eva's son, eva_b and /home/lind",
    "[PER] met [PER], [PER]'s son, [PER]_b and /home/[PER]",
  ],
  ["Dr Eva van Lind, the Dr, a van, Evan, Linda", "[PER], the Dr, a van, Evan, Linda"],
  ["Will Lind said he will. Will he?", "[PER] said he will. [PER] he?"],
  ["+47 555 12 or 47-555-12, +47 555 12, but not 47 555 123", "[PHONE] or [PHONE], [PHONE], but not 47 555 123"],
  ['["Will Lind","Hi\\nLind","W\\u0069ll"]', '["[PER]","Hi\\n[PER]","[PER]"]'],
])("a value is hidden wherever it stands: %j", async (text, expected) => {
  expect(await redacted(taggerOf({ PER: /Dr Eva van Lind|Will Lind/, PHONE: /\+47 555 12/ }), text)).toBe(expected);
});

test("what the model only suspects is hidden, unless a score or a rule says otherwise", async () => {
  const tagger = taggerOf({ PER: /Rose Lind/ }, { Jr: 0.4, Kim: 0.3, Oslo: 0.02, rose: 0.02 });
  const text = "Rose Lind Jr, Kim, Oslo, rose";
  expect(await redacted(tagger, text)).toBe("[PER], [PER], Oslo, [PER]");
  expect(await redacted(tagger, text, { redact: true, minScore: 0.35 })).toBe("[PER], Kim, Oslo, [PER]");
  const ruled = await withRules(tagger, '{"label": "O", "phrases": ["Kim", "rose"]}');
  expect(await redacted(ruled, text)).toBe("[PER], Kim, Oslo, rose");
});

test("an entity inside another is hidden under its own label, and stays beside a rule's match", async () => {
  const tagger = await withRules(
    taggerOf({ ORG: /Eva Lind Fund/, PER: /(?<= )Lind/ }),
    '{"label": "CODE", "regex": "Q1"}',
  );
  const [result] = await selectEntities(tagger, ["Eva Lind Fund Q1"], { redact: ["PER"] });
  expect(result.redacted).toBe("Eva [PER] Fund Q1");
  expect(result.entities.map(({ label }) => label)).toEqual(["ORG", "PER", "CODE"]);
});

test("placeholders are stable over a conversation, and earlier values are hidden though the model misses them", async () => {
  const tagger = taggerOf({ PER: /Eva Lind|Bo/ });
  const [one, two] = await selectEntities(tagger, ["Ask Lind", "Eva Lind paid"], NUMBERED);
  expect([one.redacted, two.redacted]).toEqual(["Ask [PER_1]", "[PER_2] paid"]);
  const [next] = await selectEntities(tagger, ["Bo paid Eva Lind"], {
    ...NUMBERED,
    mapping: Object.freeze(two.mapping),
  });
  expect(next.redacted).toBe("[PER_3] paid [PER_2]");
  expect(next.mapping).toEqual({ "[PER_1]": "Lind", "[PER_2]": "Eva Lind", "[PER_3]": "Bo" });
});

test("text that looks like a placeholder is never taken for one, in its own turn or a later one", async () => {
  const tagger = taggerOf({ PER: /Eva|Bo/ });
  const [first] = await selectEntities(tagger, ["Eva wrote [PER_1], [PER_3] and a[i_1]"], NUMBERED);
  expect(first.redacted).toBe("[PER_2] wrote [TEXT_1], [TEXT_2] and a[i_1]");
  const [second] = await selectEntities(tagger, ["Bo wrote [PER_2]"], { ...NUMBERED, mapping: first.mapping });
  expect(second.redacted).toBe("[PER_4] wrote [TEXT_3]");
});

test("a JSON number comes back as a number", async () => {
  const [{ redacted, mapping }] = await selectEntities(taggerOf({ ID: /555/ }), ['{"a":555,"b":"555"}'], NUMBERED);
  expect(redacted).toBe('{"a":"[ID_1]","b":"[ID_2]"}');
  expect(restore(`${redacted} [ID_1]`, mapping)).toBe('{"a":555,"b":"555"} 555');
});

const words = fc.constantFrom(
  ...[
    "Zoe",
    "Zoe Zed",
    "Zed",
    "ZED",
    "zed",
    "Zoë",
    "77",
    "7.7",
    "the",
    "🎉",
    '"',
    "\\",
    "$&",
    "&amp;",
    "<b>Zoe</b>",
    "**Zed**",
  ],
  ...["[PER_1]", "[PER_2]", '"[ID_1]"', "[TEXT_1]", "[PER_", "x-PER_1-", "[", "]", "<Z-77>a</Z-77>"],
);
const prose = fc
  .array(fc.tuple(words, fc.constantFrom(" ", " ", ", ", "\n", "")), { maxLength: 8 })
  .map((list) => list.flat().join(""));
const json = fc.array(fc.oneof(prose, fc.constantFrom(77, -7.7, null), fc.dictionary(prose, prose, { maxKeys: 2 })), {
  maxLength: 4,
});
const turns = fc.array(
  fc.oneof(
    prose,
    json.map((value) => JSON.stringify(value)),
  ),
  { minLength: 1, maxLength: 3 },
);

function isJson(text) {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}

test("whatever is hidden, restoring gives back each turn exactly, and JSON stays JSON", async () => {
  const ranges = fc.array(fc.tuple(fc.nat(), fc.integer({ min: 1, max: 12 }), fc.constantFrom("PER", "ID", 'a "b')), {
    maxLength: 4,
  });
  const property = fc.asyncProperty(turns, ranges, async (texts, ranges) => {
    const entitiesIn = ({ length }) =>
      ranges.map(([at, size, label]) => ({
        start: at % length,
        end: Math.min(length, (at % length) + size),
        label,
        score: 1,
      }));
    const predictMany = async ([text]) => [{ entities: text ? entitiesIn(text) : [] }];
    const tagger = { task: "ner", labels: ["PER", "ID", 'a "b'], predictMany };
    const results = [];
    for (const text of texts)
      results.push(...(await selectEntities(tagger, [text], { ...NUMBERED, mapping: results.at(-1)?.mapping })));
    results.forEach(({ redacted }, i) => {
      expect(restore(redacted, results.at(-1).mapping)).toBe(texts[i]);
      expect(isJson(redacted) || !isJson(texts[i])).toBe(true);
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 600 });
});

test("no value of the mapping remains in the redacted texts", async () => {
  const tagger = taggerOf({ PER: /\bZ\p{L}+(?: Z\p{L}+)?/u, ID: /(?<![\d.])7\.?7(?![\d.])/ });
  const property = fc.asyncProperty(turns, async (texts) => {
    // Hiding a look-alike would cut the word before it in two.
    fc.pre(!texts.some((text) => /\Bx-/.test(text)));
    for (const { redacted, mapping } of await selectEntities(tagger, texts, NUMBERED)) {
      const rest = Object.keys(mapping).reduce((text, placeholder) => text.replaceAll(placeholder, "|"), redacted);
      const asWord = (value) =>
        new RegExp(
          `(?<![\\p{L}\\d])${value.replace(/[$&[\]\\.*]/g, "[\\$&]").replace("[\\&]", "&")}(?![\\p{L}\\d])`,
          "u",
        );
      expect(Object.values(mapping).filter((value) => asWord(value).test(rest))).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 600 });
});

const MAPPING = { "[PER_1]": "Zoë 🎉", "[PER_12]": "[PER_1]", "[ID_1]": "77", '"[ID_1]"': "77", "x-PER_2-": "Z" };

test("a stream gives the same text wherever it is cut, as strings and as bytes", async () => {
  const reply = fc.array(fc.constantFrom(...Object.keys(MAPPING), "[PER_", "[PER_3]", '"', "x", "é", " ", "]"), {
    maxLength: 8,
  });
  const property = fc.asyncProperty(reply, fc.array(fc.nat(70)), fc.boolean(), async (parts, cuts, asBytes) => {
    const text = parts.join("");
    const whole = asBytes ? new TextEncoder().encode(text) : text;
    const chunks = [0, ...cuts.sort((a, b) => a - b)].map((from, i) => whole.slice(from, cuts[i]));
    let restored = "";
    for await (const chunk of ReadableStream.from(chunks).pipeThrough(restoreStream(MAPPING))) {
      restored += asBytes ? new TextDecoder().decode(chunk) : chunk;
    }
    expect(restored).toBe(restore(text, MAPPING));
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
});

test("only what could begin a placeholder is held back, and values can be escaped", () => {
  const restorer = new Restorer(MAPPING, { escape: encodeURIComponent });
  expect(["a [b", " [PER", "_12] [", ""].map((piece) => restorer.push(piece))).toEqual([
    "a [b",
    " ",
    "%5BPER_1%5D ",
    "",
  ]);
  expect(restorer.flush()).toBe("[");
});

const FULL_LINE = "word ".repeat(14);

test.each([
  ["\x1b[1;31mEva\x1b[0m \x1b[32mLind\x1b[0m, \x1b[1mEva", "\x1b[1;31m[PER]\x1b[0m \x1b[32m[PER]\x1b[0m, \x1b[1m[PER]"],
  ['{"log":"\\u001b[1mEva Lind\\u001b[0m"}', '{"log":"\\u001b[1m[PER]\\u001b[0m"}'],
  [`${FULL_LINE}Eva Li=\r\nnd left`, `${FULL_LINE}[PER]=\r\n[PER] left`],
])("colour codes and soft line breaks stay, and conceal no value: %j", async (text, expected) => {
  const tagger = await withRules(taggerOf({}), '{"label": "PER", "phrases": ["Eva Lind"]}');
  const [{ redacted, entities }] = await selectEntities(tagger, [text], { redact: true });
  expect(redacted).toBe(expected);
  expect(entities[0].text).toBe(text.slice(entities[0].start, entities[0].end));
  const [numbered] = await selectEntities(tagger, [text], NUMBERED);
  expect(restore(numbered.redacted, numbered.mapping)).toBe(text);
});

test.each([
  [{ placeholders: "numbered" }, /Add "redact": true/],
  [{ redact: true, placeholders: "numbers" }, /"label" or "numbered"/],
  [{ redact: true, mapping: {} }, /Add "placeholders": "numbered"/],
  [{ ...NUMBERED, mapping: new Map() }, /not a plain object/],
  [{ ...NUMBERED, mapping: { Eva: "[PER_1]" } }, /not a placeholder with a string/],
])("the options %j are refused", async (options, message) => {
  await expect(selectEntities(taggerOf({}), ["Eva"], options)).rejects.toThrow(message);
});
