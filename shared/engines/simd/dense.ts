import type { Workspace } from "../../kernels/workspace.ts";
import { type Dense as DenseSpec, isTransposed, scaleName } from "../../network/parameter.ts";
import type { Tensors } from "../../onnx/tensor.ts";
import type { Range } from "../../text/markup.ts";

const PANEL = 32;

/** Rows of floats in a workspace. */
export interface Rows {
  readonly address: number;
  /** Bytes from one row to the next. */
  readonly stride: number;
  readonly count: number;
  /** If it is known that none of them is larger than this, they need not be searched for the largest. */
  readonly bound?: number;
}

/** Rows that are looked up. `places` lists each token's row; it is 0 if they are in order. */
export interface Placed {
  readonly address: number;
  readonly places: number;
}

/** A file's int8 matrix and its bias, laid out for the kernels. */
export class Dense {
  readonly depth: number;
  readonly width: number;
  readonly panels: number;
  /** The address of the weights, the scales and the biases. */
  readonly matrix: number;
  /** The bytes of a row of results. */
  readonly stride: number;
  /** The bytes of scratch space that the product needs. */
  readonly workSize: number;

  /** With `inputs`, it is only the part that reads that range of the input. The part that begins at 0 has the bias. */
  constructor(
    private readonly space: Workspace,
    tensors: Tensors,
    layer: DenseSpec,
    inputs?: Range,
  ) {
    const weights = tensors[layer.weights.name];
    const scales = tensors[scaleName(layer.weights)];
    const byRow = isTransposed(layer);
    [this.depth, this.width] = byRow ? weights.shape.toReversed() : weights.shape;
    const { start, end } = inputs ?? { start: 0, end: this.depth };
    this.depth = end - start;
    this.panels = Math.ceil(this.width / PANEL);
    this.stride = this.panels * PANEL * 4;
    this.workSize = 4 * this.depth + 128;

    const size = this.panels * PANEL * this.depth;
    this.matrix = space.zeros(size + 2 * this.stride);
    space.bytes.set(scales.bytes, this.matrix + size);
    if (start === 0) space.bytes.set(tensors[layer.bias.name].bytes, this.matrix + size + this.stride);
    space.scoped(() => {
      const source = space.allocate(size);
      space.bytes.set(weights.bytes.subarray(start * this.width, end * this.width), source);
      space.kernels.packInt8(source, this.depth, this.width, byRow, this.matrix);
    });
  }

  /** Writes the results to the rows of `out` that `places` lists; by default, to new rows in order. */
  apply(input: Rows, out = this.space.allocate(input.count * this.stride), places = 0): Rows {
    const { space, matrix, depth, panels, stride } = this;
    const work = space.allocate(this.workSize);
    space.kernels.int8Product(
      input.address,
      input.stride,
      input.count,
      input.bound ?? 0,
      matrix,
      depth,
      panels,
      out,
      places,
      work,
    );
    return { address: out, stride, count: input.count };
  }
}
