import type * as tf from "@tensorflow/tfjs-core";
import { fused } from "../fused.ts";
import type { Dense } from "../operations.ts";
import type { Heap } from "./heap.ts";

/** From this many multiply-adds on, rounding a product's sides to int16 saves more time than it takes. */
const WORTH_ROUNDING = 2 ** 21;
/** A product with a side as short as this spends more on the rounding than on its sums. */
const NARROW = 32;

/** The right-hand side of products, laid out for the kernel. `rows` is how many their left-hand sides have in all. */
export class Factor {
  private readonly packed: number;
  /** Where a left-hand side is rounded to, if the products are of int16. */
  private readonly rounded: number | undefined;

  constructor(
    private readonly heap: Heap,
    matrix: number,
    private readonly depth: number,
    private readonly width: number,
    rows: number,
    exact = false,
  ) {
    const { kernels } = heap;
    const padded = Math.ceil(width / 8) * 8;
    if (!exact && rows * depth * width >= WORTH_ROUNDING && Math.min(rows, depth, width) > NARROW) {
      this.packed = heap.scratch(padded * kernels.roundedSize(depth));
      this.rounded = heap.scratch(rows * kernels.roundedSize(depth) + 16);
      kernels.packInt16(matrix, depth, width, this.packed, heap.scratch(padded * 4));
    } else {
      this.packed = heap.scratch(padded * depth * 4);
      kernels.packFloat(matrix, depth, width, this.packed);
    }
  }

  static of(heap: Heap, matrix: tf.Tensor2D, rows: number, exact?: boolean): Factor {
    return new Factor(heap, heap.at(matrix), ...matrix.shape, rows, exact);
  }

  /** The transpose of a matrix's first `width` rows. */
  static transposed(heap: Heap, matrix: tf.Tensor2D, rows: number, width = matrix.shape[0], exact?: boolean): Factor {
    return new Factor(heap, transposed(heap, matrix, width), matrix.shape[1], width, rows, exact);
  }

  /** Writes `start + left * this` to `out`. `start` is a bias, unless it has a stride. */
  multiply(left: number, rows: number, out: number, start = 0, startStride = 0): void {
    const { depth, width, packed, rounded } = this;
    const { roundRows, int16Product, floatProduct } = this.heap.kernels;
    if (rounded) roundRows(left, rows, depth, rounded);
    (rounded ? int16Product : floatProduct)(rounded ?? left, rows, depth, packed, width, start, startStride, out);
  }

  /** Adds `left * this` to `out`. */
  accumulate(left: number, rows: number, out: number): void {
    this.multiply(left, rows, out, out, this.width * 4);
  }
}

function transposed(heap: Heap, matrix: tf.Tensor2D, rows = matrix.shape[0]): number {
  const out = heap.scratch(rows * matrix.shape[1] * 4);
  heap.kernels.transpose(heap.at(matrix), rows, matrix.shape[1], out);
  return out;
}

export function denseForward(heap: Heap, x: tf.Tensor2D, { weights, bias, exact }: Dense): tf.Tensor2D {
  const out = heap.empty([x.shape[0], weights.shape[1]]);
  Factor.of(heap, weights, x.shape[0], exact).multiply(heap.at(x), x.shape[0], heap.at(out), heap.at(bias));
  return out;
}

/** The gradient of the first `columns` columns of a dense layer's input. */
export function inputGradient(
  heap: Heap,
  dOut: tf.Tensor2D,
  weights: tf.Tensor2D,
  columns: number,
  exact?: boolean,
): tf.Tensor2D {
  const dInput = heap.empty([dOut.shape[0], columns]);
  Factor.transposed(heap, weights, dOut.shape[0], columns, exact).multiply(
    heap.at(dOut),
    dOut.shape[0],
    heap.at(dInput),
  );
  return dInput;
}

/** The gradients of a dense layer's weights and bias. */
export function layerGradients(heap: Heap, dOut: tf.Tensor2D, x: tf.Tensor2D, exact?: boolean): tf.Tensor[] {
  const [rows, width] = dOut.shape;
  const dWeights = heap.empty([x.shape[1], width]);
  Factor.of(heap, dOut, x.shape[1], exact).multiply(transposed(heap, x), x.shape[1], heap.at(dWeights));
  const dBias = heap.zeros<tf.Rank.R1>([width]);
  heap.kernels.sumRows(heap.at(dOut), rows, width, heap.at(dBias));
  return [dWeights, dBias];
}

export function dense(heap: Heap, x: tf.Tensor2D, layer: Dense): tf.Tensor2D {
  return fused([x, layer.weights, layer.bias], () => ({
    value: denseForward(heap, x, layer),
    saved: [x, layer.weights],
    gradient: (dOut, [input, weights]) => [
      inputGradient(heap, dOut, weights, input.shape[1], layer.exact),
      ...layerGradients(heap, dOut, input, layer.exact),
    ],
  }));
}
