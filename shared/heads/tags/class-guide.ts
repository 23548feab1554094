import type { ClassUsage } from "./head.ts";
import type { TagSet } from "./tag-set.ts";

/** Chosen on the dev sets of SNIPS and MASSIVE, where anything from 1 to 3 does about as well. */
const WEIGHT = 2;

/** A class less likely than this has no say. */
const NEGLIGIBLE = 1e-3;

/**
 * Lets a text's class inform its entities, as an intent does its slots. A label that training never saw with the class
 * loses by how seldom that class showed a new label. Each class has a say in proportion to its probability.
 */
export class ClassGuide {
  /** For each class: the indexes of its labels, and the probability of any other. */
  private readonly usages: { readonly labels: number[]; readonly novelty: number }[];
  private readonly support: Float64Array;

  constructor(
    private readonly tags: TagSet,
    classes: readonly string[],
    usages: readonly ClassUsage[],
  ) {
    const named = new Map(usages.map((usage) => [usage.name, usage]));
    const places = new Map(tags.labels.map((label, index) => [label, index]));
    this.usages = classes.map((name) => {
      const { labels = [], novelty = 1 } = named.get(name) ?? {};
      return { labels: labels.flatMap((label) => places.get(label) ?? []), novelty };
    });
    this.support = new Float64Array(tags.labels.length);
  }

  /** Shifts the emissions against the labels that the likely classes do not have. */
  inform(emissions: Float32Array, probabilities: Float32Array): void {
    const { tags, usages, support } = this;
    let total = 0;
    let novel = 0;
    support.fill(0);
    for (let i = 0; i < usages.length; i++) {
      if (!(probabilities[i] >= NEGLIGIBLE)) continue;
      const { labels, novelty } = usages[i];
      total += probabilities[i];
      novel += probabilities[i] * novelty;
      for (const label of labels) support[label] += probabilities[i] * (1 - novelty);
    }
    if (total === 0) return;
    // Only a token's emissions relative to each other count, so the few likely labels and `O` gain what the rest would lose.
    const { size, outside } = tags;
    const opening = 2 * support.length;
    for (let label = 0; label < support.length; label++) {
      if (support[label] === 0) continue;
      const gain = WEIGHT * Math.log(1 + support[label] / novel);
      // Its `I` and `E` lie side by side, and so do its `S` and `B`.
      for (let at = 2 * label; at < emissions.length; at += size) {
        emissions[at] += gain;
        emissions[at + 1] += gain;
        emissions[at + opening] += gain;
        emissions[at + opening + 1] += gain;
      }
    }
    const most = WEIGHT * Math.log(total / novel);
    for (let at = outside; at < emissions.length; at += size) emissions[at] += most;
  }
}
