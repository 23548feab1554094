import { prefetched } from "../kernels/prefetch.ts";
import { Workspace } from "../kernels/workspace.ts";
import { scaleName } from "../network/parameter.ts";
import { type Tensors, viewOf } from "../onnx/tensor.ts";
import type { BagSpec } from "./embedder.ts";

/** An embedding bag whose int8 table stays where it lies in the file. Only a token's own rows go to the kernels. */
export class StoredBag {
  private readonly table: DataView;
  /** Addresses in the workspace. */
  private readonly scales: number;
  private readonly rows: number;
  private readonly pooled: number;

  constructor(
    readonly spec: BagSpec,
    tensors: Tensors,
    private readonly space: Workspace = new Workspace(),
  ) {
    this.table = viewOf(tensors[spec.table.name].bytes);
    this.scales = space.copy(tensors[scaleName(spec.table)].bytes);
    this.rows = space.allocate(spec.slots * spec.width);
    this.pooled = space.allocate(spec.width * 4);
  }

  /** Brings a token's rows into the processor's cache. */
  prefetch(ids: Int32Array, token: number): void {
    const { table } = this;
    const { offset, slots, width } = this.spec;
    let bits = 0;
    for (let slot = token + offset; slot < token + offset + slots; slot++) {
      const start = Math.imul(ids[slot], width);
      bits |= table.getInt8(start) | table.getInt8(start + width - 1);
    }
    prefetched(bits);
  }

  /** Pools the rows of the token whose ids begin at `token`, and adds the result to the floats at an address of the workspace. */
  addAt(ids: Int32Array, token: number, address: number): void {
    const { table, space, rows } = this;
    const { offset, slots, width, pooling } = this.spec;
    const { ints } = space;
    let count = 0;
    let filled = 1;
    for (let slot = 0, to = rows >> 2; slot < slots; slot++) {
      const start = Math.imul(ids[token + offset + slot], width);
      if (start === 0) continue;
      for (let at = start; at < start + width; at += 4) ints[to++] = table.getInt32(at, true);
      count++;
      filled = slot + 1;
    }
    space.kernels.poolInt8(rows, count, width, this.scales, pooling === "mean" ? 1 / filled : 1, address);
  }

  /** The same, but it adds the result to `out` from `at` on. */
  add(ids: Int32Array, token: number, out: Float32Array, at: number): void {
    const { floats } = this.space;
    const { width } = this.spec;
    const pooled = this.pooled >> 2;
    for (let column = 0; column < width; column++) floats[pooled + column] = out[at + column];
    this.addAt(ids, token, this.pooled);
    for (let column = 0; column < width; column++) out[at + column] = floats[pooled + column];
  }
}
