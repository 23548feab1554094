import type { ClassUsage } from "./head.ts";
import { NarrowDecoder } from "./narrow-decoder.ts";
import type { TagSet } from "./tag-set.ts";

/** Chosen on the dev sets of SNIPS and MASSIVE, where anything from 1 to 3 does about as well. */
const WEIGHT = 2;

/** A class less likely than this has no say. */
const NEGLIGIBLE = 1e-3;

/** When a class is certain and shows a new label this seldom, its own labels alone are decoded. */
const SETTLED = 0.005;

/** Each such decoder has a memory of its own, so only this many classes get one, and only for this many tokens. */
const [MOST_DECODERS, LONGEST] = [16, 32];

/**
 * Lets a text's class inform its entities, as an intent does its slots. A label that training never saw with the class
 * loses by how seldom that class showed a new label. Each class has a say in proportion to its probability.
 */
export class ClassGuide {
  /** For each class: the indexes of its labels, and the probability of any other. */
  private readonly usages: { readonly labels: number[]; readonly novelty: number }[];
  private readonly support: Float64Array;
  /** The classes that may have a decoder, and those that have been made. */
  private readonly settled: number[];
  private readonly decoders: NarrowDecoder[] = [];

  constructor(
    private readonly tags: TagSet,
    classes: readonly string[],
    usages: readonly ClassUsage[],
    private readonly transitions?: Float32Array,
  ) {
    const named = new Map(usages.map((usage) => [usage.name, usage]));
    const places = new Map(tags.labels.map((label, index) => [label, index]));
    this.usages = classes.map((name) => {
      const { labels = [], novelty = 1 } = named.get(name) ?? {};
      return { labels: labels.flatMap((label) => places.get(label) ?? []), novelty };
    });
    this.support = new Float64Array(tags.labels.length);
    this.settled = this.usages
      .flatMap(({ labels, novelty }, i) => (labels.length > 0 && novelty <= SETTLED ? i : []))
      .slice(0, MOST_DECODERS);
  }

  /** The decoder of a class that is certain, if there is one. The emissions then need no `inform`. */
  decoderFor(probabilities: Float32Array, tokens: number): NarrowDecoder | undefined {
    const { tags, decoders } = this;
    const certain = tokens <= LONGEST ? this.settled.find((i) => probabilities[i] > 1 - NEGLIGIBLE) : undefined;
    if (certain === undefined) return undefined;
    decoders[certain] ??= new NarrowDecoder(
      tags,
      this.usages[certain].labels.map((label) => tags.labels[label]),
      this.transitions,
    );
    return decoders[certain];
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
