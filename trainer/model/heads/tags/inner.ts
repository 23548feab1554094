// An inner layer of tags learns from the tokens inside the data's own entities, and is served inside those that are found.

import * as tf from "@tensorflow/tfjs-core";
import { type InnerTagsHead, parentBiasName } from "../../../../shared/heads/tags/inner-head.ts";
import { layersOf } from "../../../../shared/heads/tags/nesting.ts";
import { TagSet } from "../../../../shared/heads/tags/tag-set.ts";
import type { Span } from "../../../../shared/text/schemes.ts";
import { MOST_LABELS } from "../../../check/learnable.ts";
import { applyLayers } from "../../layers.ts";
import { gather, type Targets } from "../../shard.ts";
import type { HeadSource, HeadTrainer, Objective } from "../kind.ts";
import { labelSet } from "../labels.ts";
import { tagLoss } from "./loss.ts";
import { projectionOf, withoutProjection } from "./projection.ts";

/** Each span at a depth, with those directly inside it. */
function familiesAt(depth: number, spans: readonly Span[]): { parent: Span; children: Span[] }[] {
  const [parents = [], children = []] = layersOf(spans).slice(depth);
  let next = 0;
  return parents.map((parent) => {
    const first = next;
    while (next < children.length && children[next].start < parent.end) next++;
    return { parent, children: children.slice(first, next) };
  });
}

export function innerObjective(source: HeadSource<InnerTagsHead>): Objective<InnerTagsHead> {
  const { place: depth = 0, corpus, settings, earlier, base } = source;
  const name = `inner${depth + 1}`;
  const nests = corpus.texts.flatMap(({ spans }) => familiesAt(depth, spans)).filter(({ children }) => children[0]);
  const labelsOf = (spans: readonly Span[], before?: readonly string[]): string[] =>
    labelSet(
      spans.map(({ label }) => label),
      before,
      MOST_LABELS.ner,
    );
  const [outer, inside] = [nests.map(({ parent }) => parent), nests.flatMap(({ children }) => children)];
  const parents = labelsOf(outer, earlier?.head.parents);
  const tagSet = new TagSet(labelsOf(inside, earlier?.head.labels));
  const projection = base?.manifest.encoder ? projectionOf(base, name, tagSet.size) : undefined;
  const crf = settings.head === "crf";
  return {
    head: { kind: "inner-tags", name, labels: tagSet.labels, parents, crf, projection: projection?.width },
    initial: projection?.weights,
    simplify: projection && withoutProjection,
    targets(passages) {
      const [gold, rows, lengths, labels]: number[][] = [[], [], [], []];
      let count = 0;
      for (const { tokens, spans } of passages) {
        for (const { parent, children } of familiesAt(depth, spans)) {
          const { start, end } = parent;
          const label = parents.indexOf(parent.label);
          if (label < 0) continue;
          // A window that cuts an entity leaves those inside it at a depth where their labels may be unknown.
          const known = children.filter((child) => tagSet.labels.includes(child.label));
          const shifted = known.map((child) => ({ ...child, start: child.start - start, end: child.end - start }));
          tagSet.encode(shifted, end - start).forEach((tag, token) => {
            gold.push(tag);
            rows.push(count + start + token);
            labels.push(label);
          });
          lengths.push(end - start);
        }
        count += tokens.length;
      }
      // It counts all tokens, as the outer layer does, so that the layers' losses add up to that of the whole nesting.
      return {
        gold: new Int32Array(gold),
        count,
        parents: { rows: new Int32Array(rows), lengths: new Int32Array(lengths), labels: new Int32Array(labels) },
      };
    },
  };
}

export const innerLoss: HeadTrainer<InnerTagsHead>["loss"] = (pass, head, { layers }, states, shard) => {
  const { ops, weights } = pass;
  const targets = shard.targets[head.name];
  const { rows, lengths, labels } = targets.parents as NonNullable<Targets["parents"]>;
  const emissions = tf.add<tf.Tensor2D>(
    applyLayers(pass, layers, ops.embeddingBag(states, gather(rows), rows.length), shard),
    ops.embeddingBag(weights[parentBiasName(head)], gather(labels), rows.length),
  );
  return tagLoss(pass, head, emissions, targets, lengths);
};
