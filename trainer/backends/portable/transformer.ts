import * as tf from "@tensorflow/tfjs-core";
import type { Norm } from "../operations.ts";

export function layerNorm(x: tf.Tensor2D, { gain, bias, epsilon }: Norm): tf.Tensor2D {
  const centred = tf.sub(x, tf.mean(x, 1, true));
  const deviation = tf.sqrt(tf.add(tf.mean(tf.square(centred), 1, true), epsilon));
  return tf.add(tf.mul(tf.div(centred, deviation), gain), bias);
}

export const gelu = (x: tf.Tensor2D): tf.Tensor2D => tf.mul(tf.mul(x, 0.5), tf.add(tf.erf(tf.mul(x, Math.SQRT1_2)), 1));

export function attention(x: tf.Tensor2D, lengths: Int32Array, heads: number): tf.Tensor2D {
  const size = x.shape[1] / 3 / heads;
  let end = 0;
  const sequences = Array.from(lengths, (length) => {
    end += length;
    const own = tf.reshape(tf.slice(x, end - length, length), [length, 3, heads, size]);
    const [queries, keys, values] = tf.unstack(tf.transpose(own, [1, 2, 0, 3])); // each [heads, length, size]
    const probabilities = tf.softmax(tf.div(tf.matMul(queries, keys, false, true), Math.sqrt(size)));
    return tf.reshape<tf.Rank.R2>(tf.transpose(tf.matMul(probabilities, values), [1, 0, 2]), [length, heads * size]);
  });
  return tf.concat(sequences);
}
