import type { Scalar, Tensor, Tensor1D, Tensor2D, Variable } from "@tensorflow/tfjs-core";
import type { Cell } from "../../shared/encoder/recurrent.ts";

// N tokens, the sequences' laid end to end with no padding. D inputs, H state, G gates, K tags.

export interface Dense {
  /** [inputs, outputs] */
  readonly weights: Tensor2D;
  readonly bias: Tensor1D;
  /** Forbids the rounding with which a backend may speed up a large product. Through many layers, its error adds up. */
  readonly exact?: boolean;
}

/** One direction of a recurrent layer. Every sequence starts from a state of zeros. */
export interface Recurrence {
  readonly cell: Cell;
  /** [D, G H], with the gates in ONNX's order. */
  readonly input: Dense;
  /** [H, G H] */
  readonly recurrent: Dense;
  readonly lengths: Int32Array;
  readonly backwards: boolean;
  /** More columns of input, after those of `x`, that need no gradient. */
  readonly frozen?: Tensor2D;
}

/** Layer normalisation. */
export interface Norm {
  readonly gain: Tensor1D;
  readonly bias: Tensor1D;
  readonly epsilon: number;
}

/** The input of an embedding bag, as a sparse matrix: entry `i` adds `weights[i]` times row `sources[i]` of a table to bag `targets[i]`. */
export interface Bags {
  readonly sources: Int32Array;
  readonly targets: Int32Array;
  readonly weights: Float32Array;
}

export interface GoldPaths {
  /** [N] */
  readonly tags: Int32Array;
  readonly lengths: Int32Array;
  /** [K + 1 from, K + 1 to]: 0, or minus infinity for a banned transition. State K is the sentence boundary. */
  readonly legal: Float32Array;
}

/** A parameter, its two Adam moments, and its gradient. */
export interface Slot {
  readonly weights: Variable;
  readonly mean: Variable;
  readonly square: Variable;
  readonly gradient: Tensor1D | Tensor2D;
  /** For a table: the distinct rows that the gradient's rows belong to. The other rows and their moments stay. */
  readonly rows?: Int32Array;
  /** Decoupled weight decay, as in AdamW: the weights are multiplied by this first. */
  readonly decayFactor: number;
  /** The learning rate, with the correction for the moments' bias in it. */
  readonly rate: number;
}

export const ADAM = { beta1: 0.9, beta2: 0.999, epsilon: 1e-8 } as const;

/**
 * The costly steps of training, each one operation with a gradient. `portable` builds them from tfjs operations and
 * runs anywhere; a backend replaces those that it can do faster. Nothing else touches a tensor's memory.
 */
export interface Operations {
  /** Which implementation this is. */
  readonly name: string;
  dense(x: Tensor2D, layer: Dense): Tensor2D;
  /** [N, D] to the state after each token, [N, H]. */
  recurrent(x: Tensor2D, layer: Recurrence): Tensor2D;
  /** Multi-head self-attention within each sequence: [N, 3 D] of queries, keys and values to [N, D]. */
  attention(x: Tensor2D, lengths: Int32Array, heads: number): Tensor2D;
  /** Of each row. This and `gelu` take widths that are multiples of 4. */
  layerNorm(x: Tensor2D, norm: Norm): Tensor2D;
  /** The exact one, x Φ(x). */
  gelu(x: Tensor2D): Tensor2D;
  /** The weighted sum of each bag's rows, [count, width]. A bag may be empty. */
  embeddingBag(table: Tensor2D, bags: Bags, count: number): Tensor2D;
  /** [N, width] to each sequence's largest values, [sequences, width]. */
  maxPool(x: Tensor2D, lengths: Int32Array): Tensor2D;
  /** Summed over sentences. scores: [N, K]; transitions: [K + 1, K + 1]. */
  crfLoss(scores: Tensor2D, transitions: Tensor2D, gold: GoldPaths): Scalar;
  /** Summed over rows. */
  crossEntropy(scores: Tensor2D, gold: Int32Array): Scalar;
  /** One step of Adam, after scaling the gradients down to a joint norm of at most `clip`. */
  update(slots: readonly Slot[], clip: number): void;
  /** Where tensors lie in this process: one's values with no copy, valid until the next operation. */
  view?(tensor: Tensor): Float32Array | Int32Array;
  /** And there: a matrix of zeros that `fill` writes to in place. A large array for each step would bring on full collections. */
  filled?(shape: [number, number], fill: (values: Float32Array) => void): Tensor2D;
}
