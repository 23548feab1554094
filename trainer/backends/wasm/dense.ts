import type * as tf from "@tensorflow/tfjs-core";
import { fused } from "../fused.ts";
import type { Dense } from "../operations.ts";
import type { Heap } from "./heap.ts";

/** The right-hand side of products, laid out for the kernel. */
export class Factor {
  private readonly packed: number;

  constructor(
    private readonly heap: Heap,
    matrix: number,
    private readonly depth: number,
    private readonly width: number,
  ) {
    this.packed = heap.scratch(depth * Math.ceil(width / 8) * 32);
    heap.kernels.packFloat(matrix, depth, width, this.packed);
  }

  static of(heap: Heap, matrix: tf.Tensor2D): Factor {
    return new Factor(heap, heap.at(matrix), ...matrix.shape);
  }

  /** The transpose of a matrix's first `rows` rows. */
  static transposed(heap: Heap, matrix: tf.Tensor2D, rows = matrix.shape[0]): Factor {
    return new Factor(heap, transposed(heap, matrix, rows), matrix.shape[1], rows);
  }

  /** Writes `bias + left * this` to `out`. */
  multiply(left: number, rows: number, out: number, bias = 0): void {
    this.heap.kernels.floatProduct(left, rows, this.depth, this.packed, this.width, bias, 0, out);
  }

  /** Adds `left * this` to `out`. */
  accumulate(left: number, rows: number, out: number): void {
    this.heap.kernels.floatProduct(left, rows, this.depth, this.packed, this.width, out, this.width * 4, out);
  }
}

function transposed(heap: Heap, matrix: tf.Tensor2D, rows = matrix.shape[0]): number {
  const out = heap.scratch(rows * matrix.shape[1] * 4);
  heap.kernels.transpose(heap.at(matrix), rows, matrix.shape[1], out);
  return out;
}

export function denseForward(heap: Heap, x: tf.Tensor2D, { weights, bias }: Dense): tf.Tensor2D {
  const out = heap.empty([x.shape[0], weights.shape[1]]);
  Factor.of(heap, weights).multiply(heap.at(x), x.shape[0], heap.at(out), heap.at(bias));
  return out;
}

/** The gradient of the first `columns` columns of a dense layer's input. */
export function inputGradient(heap: Heap, dOut: tf.Tensor2D, weights: tf.Tensor2D, columns: number): tf.Tensor2D {
  const dInput = heap.empty([dOut.shape[0], columns]);
  Factor.transposed(heap, weights, columns).multiply(heap.at(dOut), dOut.shape[0], heap.at(dInput));
  return dInput;
}

/** The gradients of a dense layer's weights and bias. */
export function layerGradients(heap: Heap, dOut: tf.Tensor2D, x: tf.Tensor2D): tf.Tensor[] {
  const [rows, width] = dOut.shape;
  const dWeights = heap.empty([x.shape[1], width]);
  Factor.of(heap, dOut).multiply(transposed(heap, x), x.shape[1], heap.at(dWeights));
  const dBias = heap.zeros<tf.Rank.R1>([width]);
  heap.kernels.sumRows(heap.at(dOut), rows, width, heap.at(dBias));
  return [dWeights, dBias];
}

export function dense(heap: Heap, x: tf.Tensor2D, layer: Dense): tf.Tensor2D {
  return fused([x, layer.weights, layer.bias], () => ({
    value: denseForward(heap, x, layer),
    saved: [x, layer.weights],
    gradient: (dOut, [input, weights]) => [
      inputGradient(heap, dOut, weights, input.shape[1]),
      ...layerGradients(heap, dOut, input),
    ],
  }));
}
