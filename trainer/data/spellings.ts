import { groupBy, ranked } from "./tally.ts";

/** A label without what a hand varies in typing it. One letter keeps its case, which is then all that it has. */
export const plainLabel = (label: string): string =>
  label.length === 1
    ? label
    : label
        .normalize("NFKC")
        .toLowerCase()
        .replace(/(?<=\p{L})\.$/u, "");

/** For each label that is a rarer spelling of another, that other: `Positive.` stands for `positive`. */
export function usualSpellings(counts: ReadonlyMap<string, number>): Map<string, string> {
  const alike = groupBy(ranked(counts), ([label]) => plainLabel(label));
  return new Map([...alike.values()].flatMap(([[usual], ...rarer]) => rarer.map(([label]) => [label, usual] as const)));
}
