// A transformer's operations for the GPU backends: a few stock operations on the whole batch, with gradients by hand.

import * as tf from "@tensorflow/tfjs-core";
import { MASK_BIAS } from "../../shared/encoder/transformer.ts";
import { fused } from "./fused.ts";
import type { Norm } from "./operations.ts";

export function layerNorm(x: tf.Tensor2D, { gain, bias, epsilon }: Norm): tf.Tensor2D {
  const meanOf = (rows: tf.Tensor): tf.Tensor => tf.mean(rows, 1, true);
  return fused([x, gain, bias], () => {
    const centred = tf.sub(x, meanOf(x));
    const inverse = tf.rsqrt(tf.add(meanOf(tf.square(centred)), epsilon));
    const normal = tf.mul(centred, inverse);
    return {
      value: tf.add<tf.Tensor2D>(tf.mul(normal, gain), bias),
      saved: [normal, inverse, gain],
      gradient(dOut, [normals, inverses, gains]) {
        const dNormal = tf.mul(dOut, gains);
        const tilt = tf.mul(normals, meanOf(tf.mul(dNormal, normals)));
        const dInput = tf.mul(tf.sub(tf.sub(dNormal, meanOf(dNormal)), tilt), inverses);
        return [dInput, tf.sum(tf.mul(dOut, normals), 0), tf.sum(dOut, 0)];
      },
    };
  });
}

/** One step after another, each freeing the tensor before it, so that the next can have its memory. */
const chain = (x: tf.Tensor, ...steps: ((x: tf.Tensor) => tf.Tensor)[]): tf.Tensor =>
  steps.reduce((before, step) => {
    const after = step(before);
    if (before !== x) before.dispose();
    return after;
  }, x);

export function gelu(x: tf.Tensor2D): tf.Tensor2D {
  return fused([x], () => {
    // Φ(x), and in the gradient x times its derivative.
    const below = chain(
      x,
      (y) => tf.mul(y, Math.SQRT1_2),
      tf.erf,
      (y) => tf.mul(y, 0.5),
      (y) => tf.add(y, 0.5),
    );
    return {
      value: tf.mul<tf.Tensor2D>(x, below),
      saved: [x, below],
      gradient: (dOut, [input, kept]) => [
        chain(
          input,
          tf.square,
          (y) => tf.mul(y, -0.5),
          tf.exp,
          (y) => tf.mul(y, input),
          (y) => tf.mul(y, 1 / Math.sqrt(2 * Math.PI)),
          (y) => tf.add(y, kept),
          (y) => tf.mul(y, dOut),
        ),
      ],
    };
  });
}

/** Moves rows of N pieces and H heads to a padded grid of [B sequences × H, T steps], and back, with one gather each. */
class HeadGrid {
  readonly steps: number;
  /** For each place of the grid, its piece. Padding repeats a sequence's first. */
  private readonly pieces: Int32Array;
  /** For each piece and head, its place. */
  private readonly places: Int32Array;
  /** For each place: 1, or 0 for padding. */
  readonly filled: Float32Array;

  constructor(
    lengths: Int32Array,
    count: number,
    private readonly heads: number,
  ) {
    this.steps = Math.max(...lengths);
    this.pieces = new Int32Array(lengths.length * heads * this.steps);
    this.filled = new Float32Array(this.pieces.length);
    this.places = new Int32Array(count * heads);
    let [first, place] = [0, 0];
    for (const length of lengths) {
      for (let head = 0; head < heads; head++) {
        for (let step = 0; step < this.steps; step++, place++) {
          this.pieces[place] = first + (step < length ? step : 0);
          if (step >= length) continue;
          this.filled[place] = 1;
          this.places[(first + step) * heads + head] = place;
        }
      }
      first += length;
    }
  }

  /** [N, parts × width] to a [B H, T, width / H] for each part. */
  pad(x: tf.Tensor2D, parts: number): tf.Tensor3D[] {
    const { heads, steps, pieces } = this;
    const size = x.shape[1] / parts / heads;
    const rows = tf.reshape(x, [-1, size]);
    return Array.from({ length: parts }, (_, part) => {
      const sources = pieces.map(
        (piece, place) => (piece * parts + part) * heads + (Math.floor(place / steps) % heads),
      );
      return tf.reshape(tf.gather(rows, tf.tensor1d(sources, "int32")), [-1, steps, size]);
    });
  }

  /** [B H, T, width / H] to [N, width]. */
  unpad(x: tf.Tensor): tf.Tensor2D {
    const size = x.shape[2] as number;
    const rows = tf.gather(tf.reshape(x, [-1, size]), tf.tensor1d(this.places, "int32"));
    return tf.reshape(rows, [-1, this.heads * size]);
  }
}

export function attention(x: tf.Tensor2D, lengths: Int32Array, heads: number): tf.Tensor2D {
  const grid = new HeadGrid(lengths, x.shape[0], heads);
  const { filled, steps } = grid;
  const scale = 1 / Math.sqrt(x.shape[1] / 3 / heads);
  return fused([x], () => {
    const [queries, keys, values] = grid.pad(x, 3);
    const mask = tf.tensor(
      filled.map((one) => (1 - one) * MASK_BIAS),
      [filled.length / steps, 1, steps],
    );
    const probabilities = tf.softmax(tf.add(tf.mul(tf.matMul(queries, keys, false, true), scale), mask));
    return {
      value: grid.unpad(tf.matMul(probabilities, values)),
      saved: [queries, keys, values, probabilities],
      gradient(dOut, [q, k, v, p]) {
        const dMixed = tf.mul(grid.pad(dOut, 1)[0], tf.tensor(filled, [filled.length / steps, steps, 1]));
        const dP = tf.matMul(dMixed, v, false, true);
        const dScores = tf.mul(tf.mul(tf.sub(dP, tf.sum(tf.mul(dP, p), 2, true)), p), scale);
        const parts = [tf.matMul(dScores, k), tf.matMul(dScores, q, true), tf.matMul(p, dMixed, true)];
        return [tf.concat(parts.map(grid.unpad, grid), 1)];
      },
    };
  });
}
