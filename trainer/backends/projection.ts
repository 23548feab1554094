import * as tf from "@tensorflow/tfjs-core";
import { fused } from "./fused.ts";
import type { Dense } from "./operations.ts";

/** A matrix product, of which one side may be read transposed. */
export type Product = (left: tf.Tensor2D, right: tf.Tensor2D, transposed?: "left" | "right") => tf.Tensor2D;

/** The gradients of a dense layer's weights and bias. */
export function layerGradients(product: Product, x: tf.Tensor2D, dOut: tf.Tensor2D): tf.Tensor[] {
  return [product(x, dOut, "left"), tf.sum(dOut, 0)];
}

/** A dense layer on a GPU, over the columns of `x` and then those of `frozen`, whose gradient is never computed. */
export function project(product: Product, x: tf.Tensor2D, { weights, bias }: Dense, frozen?: tf.Tensor2D): tf.Tensor2D {
  return fused([x, weights, bias], () => {
    const joined = frozen ? tf.concat([x, frozen], 1) : x;
    return {
      value: tf.add<tf.Tensor2D>(product(joined, weights), bias),
      saved: [joined, weights],
      gradient: (dOut, [input, all]) => [
        product(dOut, frozen ? tf.slice(all, 0, x.shape[1]) : all, "right"),
        ...layerGradients(product, input, dOut),
      ],
    };
  });
}
