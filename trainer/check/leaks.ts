import type { Example } from "../data/example.ts";
import { Fingerprints } from "../data/fingerprints.ts";
import { type ProblemKind, type Problems, place, quote } from "../data/problems.ts";
import { groupBy } from "../data/tally.ts";
import { twinsAcross } from "../data/twins.ts";

export interface Split {
  readonly name: string;
  readonly examples: readonly Example[];
}

/** An example that an earlier split gives away. */
export interface Leak {
  readonly kind: Extract<ProblemKind, "leak" | "near-leak" | "group-leak">;
  readonly example: Example;
  readonly twin: Example;
  /** The indexes of the splits that hold the example and its twin. */
  readonly split: number;
  readonly from: number;
}

/** Each example that has a copy, a near-duplicate or its group in an earlier split, in that order of preference. */
export function findLeaks(splits: readonly Split[]): Leak[] {
  if (splits.length < 2) return [];
  const examples = splits.flatMap((split) => split.examples);
  const sides = splits.flatMap((split, side) => split.examples.map(() => side));
  const prints = new Fingerprints(examples);
  const twins = twinsAcross(prints, [...groupBy(examples.keys(), (i) => sides[i]).values()]);
  const groups = groupBy(examples.keys(), (i) => examples[i].group);
  groups.delete(undefined);
  return examples.flatMap((example, i): Leak | [] => {
    const twin = twins[i] >= 0 ? twins[i] : (groups.get(example.group)?.[0] ?? i);
    if (sides[twin] === sides[i]) return [];
    const kind = twins[i] < 0 ? "group-leak" : prints.keys[twin] === prints.keys[i] ? "leak" : "near-leak";
    return { kind, example, twin: examples[twin], split: sides[i], from: sides[twin] };
  });
}

/** How much of one split another gives away. */
export interface LeakSummary {
  readonly split: string;
  readonly from: string;
  readonly texts: number;
  readonly copies: number;
  readonly nearDuplicates: number;
  readonly sameGroup: number;
}

export function reportLeaks(splits: readonly Split[], leaks: readonly Leak[], problems: Problems): LeakSummary[] {
  for (const { kind, example, twin } of leaks) {
    const causes = {
      leak: `${quote(example.text)} is also at ${place(twin.origin)}`,
      "near-leak": `${quote(example.text)} is nearly ${quote(twin.text)} at ${place(twin.origin)}`,
      "group-leak": `the group ${quote(example.group ?? "")} is also at ${place(twin.origin)}`,
    };
    problems.add(kind, example.origin, `${causes[kind]}. Remove one, or divide the data with "spanlet split".`);
  }
  return Array.from(groupBy(leaks, ({ split, from }) => `${split} ${from}`).values(), (pair) => {
    const count = (kind: Leak["kind"]): number => pair.filter((leak) => leak.kind === kind).length;
    const { name, examples } = splits[pair[0].split];
    const counts = { copies: count("leak"), nearDuplicates: count("near-leak"), sameGroup: count("group-leak") };
    return { split: name, from: splits[pair[0].from].name, texts: examples.length, ...counts };
  });
}
