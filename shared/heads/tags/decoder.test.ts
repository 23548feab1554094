import { expect, test } from "vitest";
import { Random } from "../../random.ts";
import { Decoder } from "./decoder.ts";
import { TagSet } from "./tag-set.ts";

/** Every way to mark spans over tokens [from, length). It knows nothing of which transitions are legal. */
function allMarkings(labels, length, from = 0) {
  if (from === length) return [[]];
  const markings = allMarkings(labels, length, from + 1);
  for (let end = from + 1; end <= length; end++) {
    for (const label of labels) {
      markings.push(...allMarkings(labels, length, end).map((rest) => [{ start: from, end, label }, ...rest]));
    }
  }
  return markings;
}

const CASES = [1, 2, 5].flatMap((length) =>
  [["A"], ["A", "B", "C"]].flatMap((labels) =>
    [2, 8, 60].flatMap((spread) => [true, false].map((crf) => ({ length, labels, spread, crf }))),
  ),
);

test.each(CASES)(
  "the best spans and their probabilities: $length tokens, labels $labels, scores within $spread, transitions $crf",
  (setting) => {
    const { length, labels, spread, crf } = setting;
    const tags = new TagSet(labels);
    const states = tags.size + 1;
    let found = 0;
    for (let round = 0; round < 12; round++) {
      const random = new Random(JSON.stringify(setting), round);
      const [scores, transitions] = [length * tags.size, states * states].map((size) =>
        new Float32Array(size).map(() => spread * (random.float() - 0.5)),
      );
      if (!crf) transitions.fill(0);
      const weighed = allMarkings(labels, length).map((spans) => {
        const path = [tags.size, ...tags.encode(spans, length), tags.size];
        const total = path
          .slice(1)
          .reduce(
            (sum, tag, t) => sum + transitions[path[t] * states + tag] + (t < length ? scores[t * tags.size + tag] : 0),
            0,
          );
        return { spans, weight: Math.exp(total) };
      });
      const mass = (some) => some.reduce((sum, { weight }) => sum + weight, 0);
      const [best] = weighed.toSorted((a, b) => b.weight - a.weight);
      const expected = best.spans.map((span) => {
        const having = weighed.filter(({ spans }) =>
          spans.some((other) => JSON.stringify(other) === JSON.stringify(span)),
        );
        return { ...span, score: expect.closeTo(mass(having) / mass(weighed), 5) };
      });
      expect(new Decoder(tags, crf ? transitions : undefined).decode(scores)).toEqual(expected);
      found += expected.length;
    }
    expect(found).toBeGreaterThan(0);
  },
);

test("an illegal sequence is never given, however well it scores", () => {
  const tags = new TagSet(["A"]);
  const scores = new Float32Array(3 * tags.size);
  for (let token = 0; token < 3; token++) scores[token * tags.size + tags.idOf("I", "A")] = 200;
  expect(new Decoder(tags).decode(scores)).toEqual([{ start: 0, end: 3, label: "A", score: expect.closeTo(1) }]);
});
