import type { ClassUsage } from "./head.ts";
import type { TagSet } from "./tag-set.ts";

/** Chosen on the dev sets of SNIPS and MASSIVE, where anything from 1 to 3 does about as well. */
const WEIGHT = 2;

/** A class less likely than this has no say. */
const NEGLIGIBLE = 1e-4;

/**
 * Lets a text's class inform its entities, as an intent does its slots. A label that training never saw with the class
 * loses by how seldom that class showed a new label. Each class has a say in proportion to its probability.
 */
export class ClassGuide {
  /** For each class: the indexes of its labels, and the probability of any other. */
  private readonly usages: { readonly labels: number[]; readonly novelty: number }[];
  private readonly support: Float64Array;
  private readonly penalties: Float32Array;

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
    this.penalties = new Float32Array(tags.outside);
  }

  /** Lowers the emissions of the labels that the likely classes do not have. */
  inform(emissions: Float32Array, probabilities: Float32Array): void {
    const { tags, usages, support, penalties } = this;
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
    const unseen = WEIGHT * Math.log(novel / total);
    for (let label = 0; label < support.length; label++) {
      support[label] = support[label] > 0 ? WEIGHT * Math.log((novel + support[label]) / total) : unseen;
    }
    for (let tag = 0; tag < penalties.length; tag++) penalties[tag] = support[tags.labelIndexOf(tag)];
    for (let at = 0; at < emissions.length; at += tags.size) {
      for (let tag = 0; tag < penalties.length; tag++) emissions[at + tag] += penalties[tag];
    }
  }
}
