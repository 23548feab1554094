import * as tf from "@tensorflow/tfjs-core";
import type { NormSpec, TuningSpec } from "../../shared/encoder/transformer.ts";
import type { Dense } from "../../shared/network/parameter.ts";
import { denseOf, type Pass } from "./pass.ts";
import { gather, type PieceInputs, tokensIn } from "./shard.ts";

/** Runs the trained part of a transformer, and gives each token the last state of its first piece: [tokens, width]. */
export function encodePieces(
  pass: Pick<Pass, "ops" | "weights" | "drop">,
  { shape, embeddings, blocks }: TuningSpec,
  { pieces, bags }: PieceInputs,
): tf.Tensor2D {
  const { ops, weights, drop } = pass;
  const { lengths, states, firsts } = pieces;
  const count = tokensIn(lengths);
  const vector = (name: string): tf.Tensor1D => weights[name] as tf.Tensor as tf.Tensor1D;
  const dense = (input: tf.Tensor2D, layer: Dense): tf.Tensor2D =>
    ops.dense(input, { ...denseOf(pass, layer), exact: true });
  const normalised = (sum: tf.Tensor2D, { gain, bias }: NormSpec): tf.Tensor2D =>
    ops.layerNorm(sum, { gain: vector(gain.name), bias: vector(bias.name), epsilon: shape.epsilon });

  let x = tf.tensor2d(states, [count, shape.width]);
  if (embeddings) {
    const { added, positions, norm } = embeddings;
    const places = Int32Array.from([...lengths].flatMap((length) => [...new Array(length).keys()]));
    const words = tf.add(x, ops.embeddingBag(weights[added.name], bags[added.name], count));
    const placed = tf.add<tf.Tensor2D>(words, ops.embeddingBag(weights[positions.name], gather(places), count));
    x = drop(normalised(placed, norm), "embeddingDropout");
  }
  for (const block of blocks) {
    const mixed = ops.attention(dense(x, block.attention), lengths, shape.heads);
    const attended = drop(dense(mixed, block.attentionOutput), "dropout");
    x = normalised(tf.add(x, attended), block.attentionNorm);
    const inner = ops.gelu(dense(x, block.intermediate));
    x = normalised(tf.add(x, drop(dense(inner, block.output), "dropout")), block.outputNorm);
  }
  return ops.embeddingBag(x, gather(firsts), firsts.length);
}
