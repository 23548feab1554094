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
  readonly stride: number;
  readonly places: number;
}

/** A layer, or with `inputs`, its share that reads a range of its input. The share that begins at 0 has the bias. */
export interface DensePart extends DenseSpec {
  readonly inputs?: Range;
}

function shapeOf(tensors: Tensors, part: DensePart): Range & { width: number; panels: number } {
  const { shape } = tensors[part.weights.name];
  const [depth, width] = isTransposed(part) ? shape.toReversed() : shape;
  return { start: 0, end: depth, ...part.inputs, width, panels: Math.ceil(width / PANEL) };
}

/** A file's int8 matrices and their biases, laid out for the kernels. Several that read one input lie side by side. */
export class Dense {
  readonly depth: number;
  readonly panels: number;
  /** The address of the weights, the scales and the biases. */
  readonly matrix: number;
  /** The bytes of a row of results. */
  readonly stride: number;
  /** The byte of such a row at which each part's results begin. */
  readonly offsets: number[] = [];
  /** The bytes of scratch space that the product needs. */
  readonly workSize: number;

  constructor(
    private readonly space: Workspace,
    tensors: Tensors,
    ...parts: readonly DensePart[]
  ) {
    const shapes = parts.map((part) => shapeOf(tensors, part));
    const depth = shapes[0].end - shapes[0].start;
    this.depth = depth;
    this.panels = shapes.reduce((sum, { panels }) => sum + panels, 0);
    this.stride = this.panels * PANEL * 4;
    this.workSize = 4 * depth + 128;

    const size = this.panels * PANEL * depth;
    this.matrix = space.zeros(size + 2 * this.stride);
    let column = 0;
    for (const [i, { start, end, width, panels }] of shapes.entries()) {
      const { weights, bias } = parts[i];
      this.offsets.push(column * 4);
      space.bytes.set(tensors[scaleName(weights)].bytes, this.matrix + size + column * 4);
      if (start === 0) space.bytes.set(tensors[bias.name].bytes, this.matrix + size + this.stride + column * 4);
      space.scoped(() => {
        const source = space.allocate(panels * PANEL * depth);
        space.bytes.set(tensors[weights.name].bytes.subarray(start * width, end * width), source);
        space.kernels.packInt8(source, depth, width, isTransposed(parts[i]), this.matrix + column * depth);
      });
      column += panels * PANEL;
    }
  }

  /** The results, in new rows. */
  apply(input: Rows): Rows {
    const out = { address: this.space.allocate(input.count * this.stride), stride: this.stride, count: input.count };
    this.write(input, out.address, out.stride, 0);
    return out;
  }

  /** Writes the results to the rows of `out` that `places` lists, or to each in turn if that is 0. */
  write({ address, stride, count, bound = 0 }: Rows, out: number, outStride: number, places: number): void {
    const { space, matrix, depth, panels } = this;
    const work = space.allocate(this.workSize);
    space.kernels.int8Product(address, stride, count, bound, matrix, depth, panels, out, outStride, places, work);
  }
}
