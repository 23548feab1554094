import * as tf from "@tensorflow/tfjs-core";

/** Maps sequences laid end to end to [steps, sequences] and back. Each starts at step 0, also when it is reversed. */
export class Padding {
  readonly steps: number;
  readonly sequences: number;
  /** [steps * sequences]: the token at each place. A sequence that has ended repeats its last. */
  readonly tokens: Int32Array;
  /** [N]: the place of each token. */
  readonly places: Int32Array;

  constructor(lengths: Int32Array, backwards = false) {
    this.steps = Math.max(...lengths);
    this.sequences = lengths.length;
    this.tokens = new Int32Array(this.steps * this.sequences);
    this.places = new Int32Array(lengths.reduce((sum, length) => sum + length, 0));
    let first = 0;
    lengths.forEach((length, sequence) => {
      for (let step = 0; step < this.steps; step++) {
        const offset = Math.min(step, length - 1);
        const token = first + (backwards ? length - 1 - offset : offset);
        this.tokens[step * this.sequences + sequence] = token;
        if (step < length) this.places[token] = step * this.sequences + sequence;
      }
      first += length;
    });
  }

  /** [N, width] to [steps, sequences, width]. */
  pad(x: tf.Tensor2D): tf.Tensor3D {
    return tf.reshape(tf.gather(x, tf.tensor1d(this.tokens, "int32")), [this.steps, this.sequences, x.shape[1]]);
  }

  /** [N, width] to each step's [sequences, width]. */
  byStep(x: tf.Tensor2D): tf.Tensor[] {
    // The gradient of `unstack` throws when there is one part.
    return this.steps === 1 ? [x] : tf.unstack(this.pad(x));
  }

  /** [steps, sequences, width] to [N, width]. */
  unpad(x: tf.Tensor): tf.Tensor2D {
    return tf.gather(tf.reshape<tf.Rank.R2>(x, [this.tokens.length, -1]), tf.tensor1d(this.places, "int32"));
  }
}
