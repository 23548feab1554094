import fc from "fast-check";
import { expect, test } from "vitest";
import { findLeaks } from "../check/leaks.ts";
import { Fingerprints } from "./fingerprints.ts";
import { longestFirst } from "./overlaps.ts";
import { splitExamples } from "./split.ts";
import { sentence } from "./testing.ts";

const make = (count, fields = () => ({})) =>
  Array.from({ length: count }, (_, i) => ({ text: sentence(i), origin: { file: "a", line: i + 1 }, ...fields(i) }));
const SHARES = [0.8, 0.1, 0.1];

/** Whether any value is on two sides. */
const straddles = (sides, keyOf) =>
  new Set(sides.flat().map(keyOf)).size < sides.reduce((sum, side) => sum + new Set(side.map(keyOf)).size, 0);

test("every example is on one side, in order, and the seed decides which", () => {
  const examples = make(200);
  const lines = (seed) =>
    splitExamples(examples, SHARES, seed).sides.map((side) => side.map(({ origin }) => origin.line));
  expect(lines(1).map((side) => side.length)).toEqual([160, 20, 20]);
  expect(new Set(lines(1).flat()).size).toBe(200);
  expect(lines(1)[1]).toEqual(lines(1)[1].toSorted((a, b) => a - b));
  expect(lines(1)).toEqual(lines(1));
  expect(lines(1)).not.toEqual(lines(2));
});

test.each([
  ["classes", (label) => ({ labels: [label] })],
  ["entities", (label) => ({ spans: [{ start: 0, end: 2, label }] })],
])("rare %s are shared out in proportion, and one that occurs once is for training", (_, fieldsOf) => {
  const labelOf = (i) => (i === 0 ? "once" : i <= 20 ? "rare" : "common");
  for (const seed of [1, 2, 3]) {
    const { sides } = splitExamples(
      make(1000, (i) => fieldsOf(labelOf(i))),
      SHARES,
      seed,
    );
    const count = (label) =>
      sides.map((side) => side.filter(({ origin }) => labelOf(origin.line - 1) === label).length);
    expect([count("rare"), count("once")]).toEqual([
      [16, 2, 2],
      [1, 0, 0],
    ]);
  }
});

test.each([
  ["documents", (i) => ({ document: `d${i % 50}` })],
  ["groups", (i) => ({ group: `g${i % 50}` })],
  ["copies in another case", (i) => ({ text: i < 50 ? sentence(i) : `${sentence(i % 50).toUpperCase()}!` })],
  ["near-duplicates", (i) => ({ text: `${sentence(i % 50)} extra${i}` })],
])("%s stay on one side", (_, fields) => {
  const { sides, caveat } = splitExamples(make(200, fields), SHARES, 1);
  expect([straddles(sides, ({ origin }) => origin.line % 50), caveat]).toEqual([false, undefined]);
  expect(sides.map((side) => side.length)).toEqual([160, 20, 20]);
});

test("the check finds no leak in a split of crowded text", () => {
  const words = fc.array(fc.constantFrom(..."abcdefghijkl"), { minLength: 5, maxLength: 8 });
  const texts = fc.sample(words, { seed: 1, numRuns: 3000 });
  const { sides, caveat } = splitExamples(
    make(3000, (i) => ({ text: texts[i].join(" ") })),
    SHARES,
    1,
  );
  expect(caveat).toBeUndefined();
  expect(findLeaks(sides.map((examples) => ({ name: "", examples })))).toEqual([]);
});

test("what cannot be kept apart is said, or refused", () => {
  expect(
    splitExamples(
      make(100, (i) => ({ document: `d${i % 2}` })),
      SHARES,
      1,
    ).caveat,
  ).toMatch("too few separate documents");
  expect(
    splitExamples(
      make(100, (i) => ({ text: `${sentence(0, 30)} n${i}` })),
      SHARES,
      1,
    ).caveat,
  ).toMatch("near-duplicates");
  expect(() =>
    splitExamples(
      make(100, () => ({ group: "one" })),
      SHARES,
      1,
    ),
  ).toThrow("--group");
});

test("three examples are enough", () => {
  expect(splitExamples(make(3), SHARES, 1).sides.map((side) => side.length)).toEqual([1, 1, 1]);
});

test("likeness is Jaccard's index over words and pairs of words", () => {
  const features = (words) => new Set(words.flatMap((word, i) => (i > 0 ? [word, `${words[i - 1]} ${word}`] : word)));
  const text = fc.array(fc.constantFrom("a", "b", "c"), { minLength: 1, maxLength: 7 });
  const property = fc.property(text, text, (a, b) => {
    const shared = [...features(a)].filter((feature) => features(b).has(feature)).length;
    const prints = new Fingerprints([a, b].map((words) => ({ text: words.join(" ") })));
    expect(prints.alike(0, 1, 0.6)).toBe(shared / (features(a).size + features(b).size - shared) >= 0.6);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([1, 2, 8])("overlaps are settled as a search of all pairs would settle them, to a depth of %i", (depth) => {
  const range = fc
    .tuple(fc.nat(12), fc.nat(6), fc.constantFrom("A", "B"))
    .map(([start, extra, label]) => ({ start, end: start + extra + 1, label }));
  const property = fc.property(fc.array(range), (ranges) => {
    const kept = [];
    for (const one of ranges.toSorted((a, b) => b.end - b.start - a.end + a.start || a.start - b.start)) {
      const met = kept.filter(({ start, end }) => start < one.end && one.start < end);
      const inside = met.every(({ start, end }) => start <= one.start && one.end <= end);
      const repeats = met.some((other) => JSON.stringify(other) === JSON.stringify(one));
      if (inside && !repeats && met.length < depth) kept.push(one);
    }
    expect(longestFirst(ranges, undefined, depth)).toEqual(kept.sort((a, b) => a.start - b.start || b.end - a.end));
  });
  fc.assert(property, { seed: 1 });
});
