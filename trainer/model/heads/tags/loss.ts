import * as tf from "@tensorflow/tfjs-core";
import { type TagsHead, transitionsName } from "../../../../shared/heads/tags/head.ts";
import { TagSet } from "../../../../shared/heads/tags/tag-set.ts";
import { applyLayers } from "../../layers.ts";
import type { Pass } from "../../pass.ts";
import type { Targets } from "../../shard.ts";
import type { HeadTrainer } from "../kind.ts";
import { dot, withSoftTargets } from "../soft-loss.ts";

type Tagged = Pick<TagsHead, "name" | "labels" | "crf">;

/** They grow with the square of the labels, and are the same at every step. */
const allowed = new WeakMap<Tagged, Float32Array>();

function allowedTransitionsOf(head: Tagged): Float32Array {
  const transitions = allowed.get(head) ?? new TagSet(head.labels).allowedTransitions();
  allowed.set(head, transitions);
  return transitions;
}

/** The loss of the emissions of sequences with these lengths. */
export function tagLoss(
  { ops, weights }: Pass,
  head: Tagged,
  emissions: tf.Tensor2D,
  targets: Targets,
  lengths: Int32Array,
): tf.Scalar {
  if (!head.crf) return withSoftTargets(targets, emissions, (logits) => ops.crossEntropy(logits, targets.gold));
  const transitions = weights[transitionsName(head)];
  const paths = { tags: targets.gold, lengths, legal: allowedTransitionsOf(head) };
  const total = withSoftTargets(targets, emissions, (logits) => ops.crfLoss(logits, transitions, paths));
  return targets.soft?.transitions ? tf.add(total, dot(transitions, targets.soft.transitions)) : total;
}

export const loss: HeadTrainer<TagsHead>["loss"] = (pass, head, { layers }, states, shard) =>
  tagLoss(pass, head, applyLayers(pass, layers, states, shard), shard.targets[head.name], shard.lengths);
