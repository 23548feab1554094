import type * as tf from "@tensorflow/tfjs-core";
import type { StoredBag } from "../../shared/embedder/stored-bag.ts";
import type { WordVectors } from "../../shared/embedder/word-vectors.ts";
import type { NetworkSpec } from "../../shared/file/spec.ts";
import type { Dense as DenseSpec } from "../../shared/network/parameter.ts";
import type { Dense, Operations } from "../backends/operations.ts";

/** All that one forward pass works with. */
export interface Pass {
  readonly spec: NetworkSpec;
  readonly ops: Operations;
  /** In training, a sparse parameter holds only the rows that the step reads. */
  readonly weights: Readonly<Record<string, tf.Tensor2D>>;
  readonly vectors: WordVectors;
  /** The tables of a base. */
  readonly frozenBags: readonly StoredBag[];
  /** Dropout, which does nothing outside training. */
  drop(x: tf.Tensor2D, rate: "embeddingDropout" | "dropout"): tf.Tensor2D;
}

export const denseOf = ({ weights }: Pick<Pass, "weights">, layer: DenseSpec): Dense => ({
  weights: weights[layer.weights.name],
  bias: weights[layer.bias.name] as tf.Tensor as tf.Tensor1D,
});
