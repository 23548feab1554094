import * as tf from "@tensorflow/tfjs-core";
import { type Layer, NORM_EPSILON } from "../../shared/network/layers.ts";
import { isTransposed, widthOf } from "../../shared/network/parameter.ts";
import type { Bags, Dense, Operations } from "../backends/operations.ts";
import { denseOf, type Pass } from "./pass.ts";
import { gather, type Inputs } from "./shard.ts";

/** A dense layer whose `table` and `bias` have a row for each output. */
export const transposedDense = (ops: Operations, x: tf.Tensor2D, table: tf.Tensor2D, bias: tf.Tensor): tf.Tensor2D =>
  ops.dense(x, { weights: tf.transpose(table), bias: tf.reshape(bias, [-1]) });

/** A bag for each sequence that averages its tokens. */
function sequenceMeans(lengths: Int32Array): Bags {
  const targets = Int32Array.from([...lengths].flatMap((length, sequence) => new Array<number>(length).fill(sequence)));
  return {
    sources: targets.map((_, token) => token),
    targets,
    weights: Float32Array.from(targets, (sequence) => 1 / lengths[sequence]),
  };
}

function applyLayer(pass: Pass, layer: Layer, x: tf.Tensor2D, { lengths, reads }: Inputs): tf.Tensor2D {
  const { ops } = pass;
  switch (layer.op) {
    case "dense": {
      const dense = denseOf(pass, layer);
      return isTransposed(layer) ? transposedDense(ops, x, dense.weights, dense.bias) : ops.dense(x, dense);
    }
    case "max-pool":
      return ops.maxPool(x, lengths);
    case "mean-pool":
      return ops.embeddingBag(x, sequenceMeans(lengths), lengths.length);
    case "normalise":
      return tf.mul(x, tf.rsqrt(tf.add(tf.mean(tf.square(x), 1, true), NORM_EPSILON)));
    case "select": {
      // Training reads every state.
      const parts = tf.reshape<tf.Rank.R2>(x, [-1, layer.width]);
      return reads ? ops.embeddingBag(parts, gather(reads), reads.length) : parts;
    }
  }
}

/**
 * Two dense layers in a row as one, if multiplying them first is the cheaper order. It is for a wide projection below a
 * few tags, and the gradients are the same either way.
 */
function merged(pass: Pass, layers: readonly Layer[], rows: number): Dense | undefined {
  const [first, second] = layers;
  if (layers.length !== 2 || first.op !== "dense" || second.op !== "dense") return undefined;
  if (isTransposed(first) || isTransposed(second)) return undefined;
  const [[inputs, middle], outputs] = [first.weights.shape as number[], widthOf(second)];
  if (inputs * outputs * (middle + rows) >= rows * middle * (inputs + outputs)) return undefined;
  const [lower, upper] = [denseOf(pass, first), denseOf(pass, second)];
  return {
    weights: pass.ops.dense(lower.weights, { ...upper, bias: tf.zeros([outputs]) }),
    bias: tf.reshape(pass.ops.dense(tf.reshape(lower.bias, [1, middle]), upper), [outputs]),
  };
}

/** Runs a head's layers on the states, with dropout before the first dense one. */
export function applyLayers(pass: Pass, layers: readonly Layer[], states: tf.Tensor2D, inputs: Inputs): tf.Tensor2D {
  const single = merged(pass, layers, states.shape[0]);
  if (single) return pass.ops.dense(pass.drop(states, "dropout"), single);
  const firstDense = layers.findIndex(({ op }) => op === "dense");
  return layers.reduce(
    (x, layer, i) => applyLayer(pass, layer, i === firstDense ? pass.drop(x, "dropout") : x, inputs),
    states,
  );
}
