import type { Example } from "./example.ts";
import type { Fingerprints } from "./fingerprints.ts";
import { groupBy } from "./tally.ts";
import { findNearTwins, firstCopies } from "./twins.ts";

/** What ties examples together, besides their `--group`. */
export interface Ties {
  readonly documents: boolean;
  readonly nearTwins: boolean;
  /** A text with fewer words is not tied to its copies. */
  readonly fewestWords: number;
}

/** The sets of examples, by index, that must stay on one side of a split. */
export function clustersOf(examples: readonly Example[], prints: Fingerprints, ties: Ties): number[][] {
  const parents = Int32Array.from(examples.keys());
  const rootOf = (example: number): number => {
    let at = example;
    for (; parents[at] !== at; at = parents[at]) parents[at] = parents[parents[at]];
    return at;
  };
  const join = (a: number, b: number): void => {
    parents[rootOf(a)] = rootOf(b);
  };
  for (const key of ties.documents ? (["group", "document"] as const) : (["group"] as const)) {
    for (const [value, members] of groupBy(examples.keys(), (i) => examples[i][key])) {
      if (value !== undefined) for (const member of members) join(member, members[0]);
    }
  }
  const copies = firstCopies(prints);
  const tied = [...examples.keys()].filter((i) => prints.wordCounts[i] >= ties.fewestWords);
  for (const i of tied) join(i, copies[i]);
  if (ties.nearTwins) {
    const texts = tied.filter((i) => copies[i] === i);
    findNearTwins(prints, { texts, sideOf: (text) => text, wanted: (a, b) => rootOf(a) !== rootOf(b), found: join });
  }
  return [...groupBy(examples.keys(), rootOf).values()];
}
