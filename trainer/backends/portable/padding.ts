import * as tf from "@tensorflow/tfjs-core";

/** Maps N tokens to places in a grid of [steps, sequences], and back. */
export class Grid {
  /** [steps * sequences]: the token at each place. */
  protected readonly tokens: Int32Array;
  /** [N]: the place of each token. */
  protected readonly places: Int32Array;

  protected constructor(
    readonly steps: number,
    readonly sequences: number,
    lengths: Int32Array,
  ) {
    this.tokens = new Int32Array(steps * sequences);
    this.places = new Int32Array(lengths.reduce((sum, length) => sum + length, 0));
  }

  /** [N, width] to [steps, sequences, width]. */
  pad(x: tf.Tensor2D): tf.Tensor3D {
    return tf.reshape(tf.gather(x, tf.tensor1d(this.tokens, "int32")), [this.steps, this.sequences, x.shape[1]]);
  }

  /** [steps, sequences, width] to [N, width]. */
  unpad(x: tf.Tensor): tf.Tensor2D {
    return tf.gather(tf.reshape<tf.Rank.R2>(x, [this.tokens.length, -1]), tf.tensor1d(this.places, "int32"));
  }

  /** [N, width] to [steps, sequences, width], with zeros as padding: the gradient of `unpad`. */
  spread(x: tf.Tensor2D): tf.Tensor3D {
    const rows = tf.unsortedSegmentSum(x, tf.tensor1d(this.places, "int32"), this.tokens.length);
    return tf.reshape(rows, [this.steps, this.sequences, x.shape[1]]);
  }
}

/** Each sequence starts at step 0, also when it is reversed, and repeats its last token once it has ended. */
export class Padding extends Grid {
  constructor(lengths: Int32Array, backwards = false) {
    super(Math.max(...lengths), lengths.length, lengths);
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

  /** [N, width] to each step's [sequences, width]. */
  byStep(x: tf.Tensor2D): tf.Tensor[] {
    // The gradient of `unstack` throws when there is one part.
    return this.steps === 1 ? [x] : tf.unstack(this.pad(x));
  }
}
