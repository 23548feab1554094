import { type StoredTensor, viewOf } from "../onnx/tensor.ts";

/** The lowest bits of a word's key say how it is capitalised. */
export const CASE_BITS = 2;

/** In a worker, the models from one base read their keys from the same bytes, and so share the directories too. */
const directories = new WeakMap<ArrayBufferLike, Map<string, Int32Array>>();

function directoryOf(bytes: Uint8Array, size: number): Int32Array {
  const { buffer } = bytes;
  const own = directories.get(buffer) ?? new Map<string, Int32Array>();
  const range = `${bytes.byteOffset}+${bytes.length}`;
  const directory = own.get(range) ?? new Int32Array(size);
  directories.set(buffer, own.set(range, directory));
  return directory;
}

/**
 * A vocabulary as sorted 32-bit hashes, searched where it lies in the model file. Key `i` belongs to row `i + 1` of its
 * table; row 0 stands for everything unknown.
 *
 * Hashes are uniformly distributed, so a key's leading bits say about where it is. A directory has the first index for
 * each value of those bits. It is filled as it is used, by interpolation search, so nothing is built at start-up.
 */
export class KeyTable {
  readonly size: number;
  private readonly view: DataView;
  private readonly shift: number;
  /** Each entry is 1 more than its index, or 0 until it is known. */
  private readonly directory: Int32Array;

  constructor(bytes: Uint8Array = new Uint8Array()) {
    this.view = viewOf(bytes);
    this.size = bytes.byteLength / 4;
    this.shift = Math.min(31, Math.clz32(this.size) + 1);
    this.directory = directoryOf(bytes, 2 ** (32 - this.shift));
  }

  keyAt(index: number): number {
    return this.view.getUint32(4 * index, true);
  }

  rowOf(key: number): number {
    return this.rowFrom(this.near(key), key);
  }

  /** Writes the rows of the first `count` keys, given as signed numbers. Their searches are interleaved, so that the cache misses overlap. */
  rowsOf(keys: Int32Array, count: number, rows: Int32Array, offset = 0): void {
    const last = this.size - 1;
    for (let i = 0; i < count; i++) rows[offset + i] = this.near(keys[i] >>> 0);
    for (let i = 0; i < count && last >= 0; i++) {
      const index = Math.min(last, rows[offset + i]);
      rows[offset + i] = index + Number(this.keyAt(index) < keys[i] >>> 0);
    }
    for (let i = 0; i < count; i++) rows[offset + i] = this.rowFrom(rows[offset + i], keys[i] >>> 0);
  }

  /** The row of a word as capitalised, or else in lower, title, upper or mixed case: these lie side by side. */
  rowOfWord(key: number): number {
    const word = key >>> CASE_BITS;
    const lowest = (word << CASE_BITS) >>> 0;
    let row = 0;
    for (let index = this.firstNotBelow(this.near(lowest), lowest); index < this.size; index++) {
      const found = this.keyAt(index);
      if (found === key) return index + 1;
      if (found >>> CASE_BITS !== word) break;
      row ||= index + 1;
    }
    return row;
  }

  /** An index at or just before that of a key. */
  private near(key: number): number {
    const entry = key >>> this.shift;
    return (this.directory[entry] || this.search(entry)) - 1;
  }

  /** Each step of interpolation search cuts the distance to about its square root. */
  private search(entry: number): number {
    const { size } = this;
    const key = (entry << this.shift) >>> 0;
    const density = size / 2 ** 32;
    let index = Math.floor(key * density);
    for (let step = 0; step < 2 && size > 0; step++) {
      index = Math.max(0, Math.min(size - 1, index + Math.trunc((key - this.keyAt(index)) * density)));
    }
    this.directory[entry] = this.firstNotBelow(index, key) + 1;
    return this.directory[entry];
  }

  /** It is right from any start, so a directory that outlives its keys in a reused buffer costs only time. */
  private firstNotBelow(from: number, key: number): number {
    let index = from;
    while (index > 0 && this.keyAt(index - 1) >= key) index--;
    while (index < this.size && this.keyAt(index) < key) index++;
    return index;
  }

  private rowFrom(from: number, key: number): number {
    const index = this.firstNotBelow(from, key);
    return index < this.size && this.keyAt(index) === key ? index + 1 : 0;
  }
}

export function keysOf(tensor: StoredTensor | undefined): number[] {
  const table = new KeyTable(tensor?.bytes);
  return Array.from({ length: table.size }, (_, index) => table.keyAt(index));
}
