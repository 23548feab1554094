import { expect, test } from "vitest";
import { Random } from "../../random.ts";
import { TokenCache } from "./token-cache.ts";

/** Fills new places with the token itself, as an owner would. Returns what each token's place holds, and the misses. */
function ownerOf(size) {
  const cache = new TokenCache(size, 2);
  const held = [];
  return (tokens) => {
    const places = new Int32Array(tokens.length);
    const missing = cache.place(Int32Array.from(tokens.flat()), places, 0);
    for (const token of missing) held[places[token]] = tokens[token];
    expect(Math.max(...places)).toBeLessThan(size);
    return { found: [...places].map((place) => held[place]), missing };
  };
}

test.each([1, 2, 7, 32])("with %i places, every token finds its own row, whatever was evicted", (size) => {
  const random = new Random("cache", size);
  const run = ownerOf(size);
  for (let round = 0; round < 300; round++) {
    const tokens = Array.from({ length: 1 + random.below(size) }, () => [random.below(3), random.below(size + 2)]);
    expect(run(tokens).found).toEqual(tokens);
  }
});

test("a token is computed once in a batch, and a frequent one outlasts a stream of rare ones", () => {
  const run = ownerOf(8);
  const the = [1, 1];
  expect(run([the, [2, 2], the, the]).missing).toEqual([0, 1]);
  for (let rare = 3; rare < 100; rare++) {
    expect(run([[rare, 0]]).missing).toEqual([0]);
    if (rare % 6 === 0) expect(run([the]).missing).toEqual([]);
  }
  expect(run([[2, 2]]).missing).toEqual([0]);
});

test("two tokens with one hash are told apart", () => {
  const [one, other] = [1, 2].map((word) => [word, 100 - 33 * word]);
  const run = ownerOf(4);
  for (const tokens of [[one, other, one], [other], [one]]) expect(run(tokens).found).toEqual(tokens);
});
