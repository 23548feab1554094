import fc from "fast-check";
import { expect, test } from "vitest";
import { CUES, NAMES, scripted } from "../../../test/fixtures/scripted-models.ts";
import { assess } from "../scoring/evaluate.ts";
import { evaluate } from "./findings.ts";
import { permutationTest, sumsOf, wilsonInterval } from "./resampling.ts";
import { sampleOf } from "./sample.ts";

const origin = { file: "a", line: 1 };
const shareRight = ([right, all]) => right / all;
const rowsOf = (outcomes) => Array.from(outcomes, (outcome) => [0, Number(outcome), 1, 1]);

// The intervals of Newcombe (1998), table I.
test.each([
  [81, 263, 0.2553, 0.3662],
  [15, 148, 0.0624, 0.1605],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])("Wilson's interval for %d of %d", (part, count, low, high) => {
  expect(wilsonInterval(part / count, count)).toEqual({ low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) });
});

test.each([
  [0, 0, 1, 10],
  [6, 0, 2 / 64, 10],
  [8, 2, (2 * (1 + 10 + 45)) / 1024, 10],
  [15, 5, 0.0414, 2],
])("for accuracy, %d wins against %d give McNemar's exact p-value", (wins, losses, p, digits) => {
  const sides = [`${"1".repeat(wins)}${"0".repeat(losses)}1100`, `${"0".repeat(wins)}${"1".repeat(losses)}1100`];
  expect(permutationTest(sides.map(rowsOf), 2, [shareRight])).toEqual([expect.closeTo(p, digits)]);
});

test("the sums that are resampled give the scores that are reported", async () => {
  const example = fc
    .tuple(
      fc.array(fc.constantFrom("fly", "call", "Anna", "Oslo", "Rose", "Rome"), { minLength: 1 }),
      fc.constantFrom("book", "phone", "shop"),
    )
    .map(([words, label]) => {
      const text = words.join(" ");
      const inner = Array.from(text.matchAll(/Anna|Rome/g), ({ index }) => ({
        start: index,
        end: index + 4,
        label: "PER",
      }));
      const outer = label === "book" ? [{ start: 0, end: text.length, label: "LOC" }] : [];
      return { text, spans: [...outer, ...inner], labels: [label], origin };
    });
  const models = fc.constantFrom(scripted({ names: NAMES, cues: CUES }), scripted({ cues: CUES }));
  const property = fc.asyncProperty(
    models,
    fc.array(example, { minLength: 1 }),
    fc.boolean(),
    async (model, examples, abstain) => {
      const assessment = await assess(model, examples, { abstain, redaction: true });
      const { measures, sides, width } = sampleOf([assessment]);
      for (const { key, of } of measures) {
        expect(assessment.scores).toHaveProperty(key, expect.closeTo(of(sumsOf(sides[0], width)), 10));
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

const tagger = scripted({ names: NAMES });
const about = (name, document) => ({ text: name, spans: [{ start: 0, end: 4, label: "PER" }], document, origin });

test("a few texts that are all right leave room for doubt", async () => {
  const [{ value, low, high }] = (await evaluate(tagger, new Array(5).fill(about("Anna")))).headlines;
  expect([value, low, high]).toEqual([1, expect.closeTo(0.566, 3), 1]);
});

test("sentences that go wrong together count as their documents", async () => {
  const sentences = Array.from({ length: 360 }, (_, i) => about(i % 2 ? "Anna" : "Omar", String(i % 40)));
  const widths = [];
  for (const examples of [sentences, sentences.map((one) => ({ ...one, document: undefined }))]) {
    const { low, high } = (await evaluate(tagger, examples)).headlines.find(({ key }) => key === "recall");
    widths.push(high - low);
  }
  // The normal approximation, for 40 observations and for 360.
  expect(widths).toEqual([expect.closeTo(1.96 / Math.sqrt(40), 1), expect.closeTo(1.96 / Math.sqrt(360), 1)]);
});

test("all of nested spans count, and a flat model is told why it misses some", async () => {
  const spans = [
    { start: 0, end: 12, label: "PER" },
    { start: 8, end: 12, label: "LOC" },
  ];
  expect(await evaluate(tagger, [{ text: "Bank of Oslo", spans, origin }])).toMatchObject({
    scores: { recall: 0.5, innerRecall: 1 },
    warnings: [expect.stringContaining("entities inside entities")],
  });
});
