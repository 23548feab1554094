import type { PackedModel } from "../../edge/packed-model.ts";
import type { ModelParts } from "../../shared/file/manifest.ts";

/** A SIMD vector, so that a typed array of any kind can be laid over a tensor. */
const ALIGNMENT = 16;

interface Block {
  readonly bytes: Uint8Array;
  readonly offset: number;
}

/** The tensors of several models laid end to end. Those with the same bytes, such as a base's tables, are stored once. */
export class TensorStore {
  /** In bytes. */
  size = 0;
  private readonly blocksByLength = new Map<number, Block[]>();

  /** Stores a model's tensors, and returns the model with their places. */
  add({ manifest, tensors }: ModelParts): PackedModel {
    const placed = Object.entries(tensors).map(([name, { type, shape, bytes }]) => [
      name,
      { type, shape, offset: this.blockOf(bytes).offset, length: bytes.length },
    ]);
    return { manifest, tensors: Object.fromEntries(placed) };
  }

  /** Stores a model's tensors, and returns the model with the stored copy of each, as a worker will see it. */
  share<Parts extends ModelParts>(parts: Parts): Parts {
    const shared = Object.entries(parts.tensors).map(([name, tensor]) => [
      name,
      { ...tensor, bytes: this.blockOf(tensor.bytes).bytes },
    ]);
    return { ...parts, tensors: Object.fromEntries(shared) };
  }

  bytes(): Uint8Array {
    const whole = new Uint8Array(this.size);
    for (const { bytes, offset } of [...this.blocksByLength.values()].flat()) whole.set(bytes, offset);
    return whole;
  }

  private blockOf(bytes: Uint8Array): Block {
    const blocks = this.blocksByLength.get(bytes.length) ?? [];
    const same = blocks.find((block) => Buffer.compare(block.bytes, bytes) === 0);
    if (same) return same;
    const block = { bytes, offset: this.size };
    this.blocksByLength.set(bytes.length, [...blocks, block]);
    this.size += Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT;
    return block;
  }
}
