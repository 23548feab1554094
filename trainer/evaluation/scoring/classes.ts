import { sum } from "d3-array";
import { type Count, Counts, type LabelScores, ratio, scoresOf } from "./counts.ts";

export interface MeanScores {
  /** The mean of the classes' F1, weighted by their support. */
  readonly f1: number;
  /** The plain mean, over the classes that are in the gold data or were predicted. */
  readonly macroF1: number;
  readonly microF1: number;
}

export interface ClassScores extends MeanScores {
  /** The fraction of texts whose classes are all right. */
  readonly accuracy: number;
  /** With `abstain`: the fraction of the texts in scope that were refused. Each of them counts as wrong. */
  readonly refused?: number;
  /** With `abstain`, if some texts are out of scope: the fraction of those that were refused. */
  readonly outOfScopeRecall?: number;
  readonly labels: Record<string, LabelScores>;
}

/** The classes of each text. */
type Classes = readonly (readonly string[])[];

export const sameClasses = (a: readonly string[], b: readonly string[]): boolean =>
  a.every((label) => b.includes(label)) && b.every((label) => a.includes(label));

/** From the counts of each class. */
export function meansOf(counts: readonly Count[]): MeanScores {
  const seen = counts.filter(({ hit, missed, spurious }) => hit + missed + spurious > 0);
  const [hit, missed, spurious] = (["hit", "missed", "spurious"] as const).map((key) => sum(seen, (one) => one[key]));
  const each = seen.map((count) => scoresOf(count).f1);
  return {
    f1: sum(seen, (count, i) => each[i] * ratio(count.hit + count.missed, hit + missed)),
    macroF1: ratio(sum(each), each.length),
    microF1: scoresOf({ hit, missed, spurious }).f1,
  };
}

/** Scores single-label and multi-label classes as scikit-learn does. */
export function scoreClasses(gold: Classes, predicted: Classes): ClassScores {
  const counts = new Counts();
  for (const [i, classes] of gold.entries()) counts.compare(classes, predicted[i], String, String);
  return {
    accuracy: ratio(gold.filter((classes, i) => sameClasses(classes, predicted[i])).length, gold.length),
    ...meansOf([...counts.labels.values()]),
    labels: counts.scores().labels,
  };
}
