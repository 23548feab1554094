import { floatsOf, type Tensors } from "../../file/tensor.ts";
import type { Workspace } from "../../kernels/workspace.ts";

const PANEL = 32;

/** Rows of floats in a workspace. */
export interface Rows {
  readonly address: number;
  /** Bytes from one row to the next. */
  readonly stride: number;
}

/** A file's int8 matrix and its bias, laid out for the kernels. */
export class Dense {
  readonly width: number;
  private readonly depth: number;
  private readonly panels: number;
  private readonly weights: number;
  private readonly columns: number;

  constructor(
    private readonly space: Workspace,
    tensors: Tensors,
    name: string,
  ) {
    const matrix = tensors[`${name}.weights`];
    const scale = tensors[`${name}.weights.scale`];
    // A language model's output table has a row, and a scale, for each output.
    const byRow = scale.shape.length === 2;
    [this.depth, this.width] = byRow ? matrix.shape.toReversed() : matrix.shape;
    const [down, across] = byRow ? [1, this.depth] : [this.width, 1];
    this.panels = Math.ceil(this.width / PANEL);
    this.weights = space.zeros(this.panels * PANEL * this.depth);
    space.scoped(() =>
      space.kernels.packInt8(space.copy(matrix.bytes), this.depth, this.width, down, across, this.weights),
    );

    const scales = floatsOf(scale);
    const biases = floatsOf(tensors[`${name}.bias`]);
    this.columns = space.zeros(this.panels * PANEL * 8);
    for (let first = 0; first < this.width; first += PANEL) {
      space.floats.set(scales.subarray(first, first + PANEL), this.columns / 4 + 2 * first);
      space.floats.set(biases.subarray(first, first + PANEL), this.columns / 4 + 2 * first + PANEL);
    }
  }

  /** Room for `count` rows of results, followed by the kernel's scratch space. */
  allocate(count: number): Rows {
    const stride = this.panels * PANEL * 4;
    return { address: this.space.allocate(count * stride + (count + 3) * (2 * this.depth + 8)), stride };
  }

  /** `out` must come from `allocate`, for at least `count` rows. */
  apply(input: Rows, count: number, out = this.allocate(count)): Rows {
    const { depth, weights, columns, panels } = this;
    const work = out.address + count * out.stride;
    const { int8Product } = this.space.kernels;
    int8Product(input.address, input.stride, count, depth, weights, columns, panels, out.address, out.stride, work);
    return out;
  }

  /** Copies results out of the workspace. */
  read({ address, stride }: Rows, count: number): Float32Array {
    const { width } = this;
    const { floats } = this.space;
    const values = new Float32Array(count * width);
    for (let row = 0, from = address / 4; row < count; row++, from += stride / 4) {
      values.set(floats.subarray(from, from + width), row * width);
    }
    return values;
  }
}
