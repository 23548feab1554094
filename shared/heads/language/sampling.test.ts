import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { largest } from "../../kernels/largest.ts";
import { Random } from "../../random.ts";
import { sample } from "./sampling.ts";

const PROBABILITIES = [0.1, 0.4, 0, 0.2, 0.3];

test.each([
  [{}, PROBABILITIES],
  [{ temperature: 0 }, [0, 1, 0, 0, 0]],
  [{ temperature: 0.5 }, [1 / 30, 16 / 30, 0, 4 / 30, 9 / 30]],
  [{ topK: 2 }, [0, 4 / 7, 0, 0, 3 / 7]],
  [{ topP: 0.8 }, [0, 4 / 9, 0, 2 / 9, 3 / 9]],
  [{ topK: 2, topP: 0.5 }, [0, 1, 0, 0, 0]],
  [{ topK: 99 }, PROBABILITIES],
])("%j draws in the shares %j", (options, shares) => {
  const random = new Random(1);
  const counts = shares.map(() => 0);
  for (let draw = 0; draw < 5000; draw++) {
    counts[
      sample(Float32Array.from(PROBABILITIES, Math.log), { temperature: 1, topK: 0, topP: 1, ...options }, random)
    ]++;
  }
  for (const [id, share] of shares.entries())
    expect(Math.abs(counts[id] / 5000 - share)).toBeLessThanOrEqual(share && 0.025);
});

test.each([1, 2, 7, 40, 500])("the %i largest are those that a full sort gives, ties and all", (count) => {
  const random = new Random("largest", count);
  const values = new Float32Array(300).map(() => random.below(50));
  const sorted = [...values.keys()].filter((i) => values[i] > 3).sort((a, b) => values[b] - values[a]);
  expect(largest(values, count, 3)).toEqual(sorted.slice(0, count));
});

/** Top-k and top-p as they are defined, with a full sort. */
function bySorting(scores, { temperature, topK, topP }, point) {
  const ids = [...scores.keys()].filter((id) => scores[id] > -Infinity).sort((a, b) => scores[b] - scores[a]);
  let sum = 0;
  const sums = ids
    .slice(0, topK || undefined)
    .map((id) => (sum += Math.exp((scores[id] - scores[ids[0]]) / temperature)));
  const nucleus = sums.find((mass) => mass >= topP * sum);
  return ids[sums.findIndex((mass) => mass > point * nucleus)];
}

test("top-k and top-p draw the token that a full sort gives, with ties and banned tokens", () => {
  const sampling = fc.record({
    temperature: fc.constantFrom(0.01, 0.8, 2, 100),
    topK: fc.constantFrom(0, 1, 40, 101, 250, 1e6),
    topP: fc.constantFrom(0, 0.317, 0.9013, 0.9991, 1),
  });
  const property = fc.property(fc.nat(), fc.constantFrom(1, 7, 1e4), sampling, (seed, levels, options) => {
    fc.pre(options.topK > 0 || options.topP < 1);
    const random = new Random(seed);
    const scores = new Float32Array(1 + random.below(600)).map((_, id) =>
      id % 9 === 1 ? -Infinity : (12 * random.below(levels)) / levels,
    );
    const point = random.float();
    expect(sample(scores, options, { float: () => point })).toBe(bySorting(scores, options, point));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([0, 1 - 2 ** -24])("a banned token is not drawn at the point %d", (point) => {
  const scores = Float32Array.of(-Infinity, 0, -Infinity);
  for (const topP of [0.5, 1])
    expect(sample(scores, { temperature: 1, topK: 0, topP }, { float: () => point })).toBe(1);
});

test.each([
  { topK: 0, topP: 0.999, temperature: 2 },
  { topK: 0, topP: 0.5, temperature: 100 },
  { topK: 5000, topP: 1, temperature: 0.8 },
  { topK: 1e6, topP: 0.9, temperature: 2 },
])("%j sorts only a small part of the vocabulary", (options) => {
  const random = new Random(1);
  const scores = new Float32Array(16_000).map(() => 10 * (random.float() + random.float()));
  using sort = vi.spyOn(Array.prototype, "sort");
  sample(scores, options, random);
  expect(sort.mock.contexts.flat().length).toBeLessThan(200);
});
