import { prefetched } from "../kernels/prefetch.ts";
import { smallInts } from "../kernels/slab.ts";
import { mix } from "./hash.ts";

/** In UTF-16 units. A longer token is rarely seen twice. */
const LONGEST = 15;
/** The 32-bit numbers that a token's length and units take. */
const KEY = (LONGEST + 1) / 2;

/** How many tokens a memo holds, beside a network that remembers `cachedTokens`. */
export const memoSize = (cachedTokens = 4096): number => 2 ** Math.floor(Math.log2(2 * cachedTokens));

/**
 * A direct-mapped cache of a few numbers for each recent token, which allocates no strings. Looking a word up in a
 * model's tables costs many CPU cache misses, and looking it up here costs one.
 */
export class WordMemo {
  readonly values: Int32Array;
  /** Whether the numbers that `find` last pointed to are yet to be written. */
  empty = true;
  private readonly units: Uint16Array;
  private readonly stride: number;

  /** `size`, a power of 2, is how many tokens it holds, and `width` how many numbers each has. */
  constructor(
    private readonly size: number,
    width: number,
  ) {
    this.stride = KEY + width;
    this.values = new Int32Array((size + 1) * this.stride);
    this.units = new Uint16Array(this.values.buffer);
  }

  /** Where in `values` the entry for `text.slice(start, end)` is, whichever token has it now. */
  entryOf(text: string, start: number, end: number): number {
    let hash = end - start;
    for (let at = start, last = Math.min(end, start + LONGEST); at < last; at++) hash = mix(hash, text.charCodeAt(at));
    return (hash & (this.size - 1)) * this.stride;
  }

  /** The entries of tokens [from, to), which it also brings into the processor's cache. */
  entriesOf(text: string, starts: readonly number[], ends: readonly number[], from: number, to: number): Int32Array {
    const { values, stride } = this;
    const entries = smallInts(to - from);
    for (let token = from; token < to; token++) entries[token - from] = this.entryOf(text, starts[token], ends[token]);
    let bits = 0;
    for (let i = 0; i < entries.length; i++) {
      bits |= values[entries[i]] | values[entries[i] + (stride >> 1)] | values[entries[i] + stride - 1];
    }
    prefetched(bits);
    return entries;
  }

  /** Where in `values` the numbers of `text.slice(start, end)` begin. They last until the next call. */
  find(text: string, start: number, end: number, entry = this.entryOf(text, start, end)): number {
    const { units } = this;
    const length = end - start;
    this.empty = true;
    // The entry after the last is for the tokens that are not remembered.
    if (length === 0 || length > LONGEST) return this.size * this.stride + KEY;
    const first = 2 * entry + 1 - start;
    let same = units[2 * entry] === length ? start : -1;
    while (same >= 0 && same < end && units[first + same] === text.charCodeAt(same)) same++;
    this.empty = same !== end;
    if (!this.empty) return entry + KEY;
    units[2 * entry] = length;
    for (let at = start; at < end; at++) units[first + at] = text.charCodeAt(at);
    return entry + KEY;
  }
}
