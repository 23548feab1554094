import { scaleName } from "../network/parameter.ts";
import { floatsOf, type Tensors, viewOf } from "../onnx/tensor.ts";
import type { BagSpec } from "./embedder.ts";

/** Where the rows of one bag begin. */
const starts = new Int32Array(64);

/** An embedding bag that reads its int8 table where it lies in the file. */
export class StoredBag {
  private readonly table: DataView;
  private readonly scales: Float32Array;

  constructor(
    readonly spec: BagSpec,
    tensors: Tensors,
  ) {
    this.table = viewOf(tensors[spec.table.name].bytes);
    this.scales = floatsOf(tensors[scaleName(spec.table)]);
  }

  /** Pools the rows of the token whose ids begin at `token`, and adds the result to `out` from `at` on. */
  add(ids: Int32Array, token: number, out: Float32Array, at: number): void {
    const { table, scales } = this;
    const { offset, slots, width, pooling } = this.spec;
    let count = 0;
    let filled = 1;
    for (let slot = 0; slot < slots; slot++) {
      const row = ids[token + offset + slot];
      if (row === 0) continue;
      starts[count++] = row * width;
      filled = slot + 1;
    }
    const share = pooling === "mean" ? 1 / filled : 1;
    const added = 128 * count;
    // SIMD within a register: with 128 added to each byte, two columns add up side by side in one 32-bit number.
    for (let column = 0; column < width && count > 0; column += 4) {
      let even = 0;
      let odd = 0;
      for (let i = 0; i < count; i++) {
        const four = table.getInt32((starts[i] + column) | 0, true) ^ 0x80808080;
        even = (even + (four & 0xff00ff)) | 0;
        odd = (odd + ((four >> 8) & 0xff00ff)) | 0;
      }
      out[at + column] += ((even & 0xffff) - added) * scales[column] * share;
      out[at + column + 1] += ((odd & 0xffff) - added) * scales[column + 1] * share;
      out[at + column + 2] += ((even >> 16) - added) * scales[column + 2] * share;
      out[at + column + 3] += ((odd >> 16) - added) * scales[column + 3] * share;
    }
  }
}
