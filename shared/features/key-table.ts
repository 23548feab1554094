import { CASE_BITS } from "./spelling.ts";

/**
 * A vocabulary as sorted 32-bit hashes, searched where it lies in the model file: nothing is parsed or built at
 * start-up. Key `i` belongs to row `i + 1` of its table; row 0 stands for everything unknown.
 */
export class KeyTable {
  readonly size: number;
  private readonly view: DataView;

  constructor(bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    this.size = bytes.byteLength / 4;
  }

  keyAt(index: number): number {
    return this.view.getUint32(4 * index, true);
  }

  rowOf(key: number): number {
    const index = this.firstNotBelow(key);
    return index < this.size && this.keyAt(index) === key ? index + 1 : 0;
  }

  /** The row of a word as capitalised, or else in lower, title, upper or mixed case: these lie side by side. */
  rowOfWord(key: number): number {
    const word = key >>> CASE_BITS;
    let row = 0;
    for (let index = this.firstNotBelow(word * (1 << CASE_BITS)); index < this.size; index++) {
      const found = this.keyAt(index);
      if (found === key) return index + 1;
      if (found >>> CASE_BITS !== word) break;
      row ||= index + 1;
    }
    return row;
  }

  /** Hashes are spread evenly, so a key's value says about where it lies; each jump takes the root of the error. */
  private firstNotBelow(key: number): number {
    const { size } = this;
    if (size === 0) return 0;
    const density = size / 2 ** 32;
    let index = (key * density) | 0;
    for (let jump = 0; jump < 2; jump++) {
      index = Math.max(0, Math.min(size - 1, index + (((key - this.keyAt(index)) * density) | 0)));
    }
    while (index > 0 && this.keyAt(index - 1) >= key) index--;
    while (index < size && this.keyAt(index) < key) index++;
    return index;
  }
}
