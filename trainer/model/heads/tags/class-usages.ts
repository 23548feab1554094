import { group } from "d3-array";
import type { ClassUsage } from "../../../../shared/heads/tags/head.ts";
import type { EncodedText } from "../../../corpus/corpus.ts";
import { tally } from "../../../data/tally.ts";

/**
 * The labels that each class's texts have, with those that an earlier model knew it to have. The chance of a new label
 * is the Good-Turing estimate: the labels that only one text has, over the number of texts.
 */
export function classUsages(texts: readonly EncodedText[], earlier: readonly ClassUsage[] = []): ClassUsage[] {
  const usages = new Map(earlier.map((usage) => [usage.name, usage]));
  const single = texts.filter(({ example }) => example.labels?.length === 1);
  for (const [name, own] of group(single, ({ example: { labels = [] } }) => labels[0])) {
    const counts = tally(own.flatMap(({ spans }) => [...new Set(spans.map(({ label }) => label))]));
    const once = [...counts.values()].filter((count) => count === 1).length;
    const labels = [...new Set([...(usages.get(name)?.labels ?? []), ...counts.keys()])].sort();
    usages.set(name, { name, labels, novelty: Math.min(1, (once + 1) / (own.length + 1)) });
  }
  return [...usages.values()];
}
