import * as tf from "@tensorflow/tfjs-core";
import type { Operations } from "../operations.ts";
import { update } from "./adam.ts";
import { crfLoss, crossEntropy } from "./losses.ts";
import { Padding } from "./padding.ts";
import { dense, recurrent } from "./recurrent.ts";
import { attention, gelu, layerNorm } from "./transformer.ts";

/** Every operation from stock tfjs operations, with gradients by autodiff. It is what the fast ones are checked against. */
export const portable: Operations = {
  name: "portable",
  dense,
  recurrent,
  attention,
  layerNorm,
  gelu,
  crfLoss,
  crossEntropy,
  update,

  embeddingBag(table, { sources, targets, weights }, count) {
    const rows = tf.mul(tf.gather(table, tf.tensor1d(sources, "int32")), tf.tensor2d(weights, [weights.length, 1]));
    return tf.unsortedSegmentSum(rows as tf.Tensor2D, tf.tensor1d(targets, "int32"), count);
  },

  maxPool(x, lengths) {
    const padded = new Padding(lengths).pad(x);
    // `max` would send its gradient to every copy of the largest value, padding included.
    const first = tf.oneHot(tf.argMax(padded, 0), Math.max(2, padded.shape[0]), 1, 0, "float32"); // [sequences, width, steps]
    const chosen = tf.slice(tf.transpose(first, [2, 0, 1]), 0, padded.shape[0]);
    return tf.sum(tf.mul(padded, chosen), 0);
  },
};
