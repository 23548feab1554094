import { finish, hashOf, mix } from "../features/hash.ts";
import { KeyTable } from "../features/key-table.ts";
import { Spelling } from "../features/spelling.ts";
import type { Tensors } from "../file/tensor.ts";
import type { Tokenized } from "../windows.ts";

const WORD_SEED = 64;
const CHARACTER_SEED = mix(0x5bd1e995, 65);
const EDGE = 32;
const SHORTEST = 2;
const LONGEST = 5;

/** N-grams of words and of characters are weighed apart, or the many of characters would drown the others. */
export const WORDS = 0;
export const CHARACTERS = 1;

const spelling = new Spelling();

/** Visits the keys of a text's words, pairs of words, and runs of 2 to 5 characters within a word and its two edges. */
export function forEachNgram(
  { text, tokens: { starts, ends } }: Tokenized,
  visit: (key: number, kind: number) => void,
): void {
  let last = 0;
  for (let token = 0; token < starts.length; token++) {
    const { folded, length } = spelling.read(text, starts[token], ends[token]);
    const word = hashOf(WORD_SEED, folded, 0, length);
    visit(word, WORDS);
    visit(finish(mix(mix(WORD_SEED, last), word)), WORDS);
    last = word;
    for (let first = -1; first < length; first++) {
      let hash = CHARACTER_SEED;
      for (let at = first; at <= length && at < first + LONGEST; at++) {
        hash = mix(hash, at < 0 || at === length ? EDGE : folded[at]);
        if (at - first + 1 >= SHORTEST) visit(finish(hash), CHARACTERS);
      }
    }
  }
}

/** Rows of the n-gram table and their weights. The first is always row 0, the bias. */
export interface Bag {
  readonly rows: Int32Array;
  readonly weights: Float32Array;
}

/** Gives each known n-gram of a text its rarity as a weight, once, with each kind scaled to unit length. */
export class NgramIndex {
  private readonly keys: KeyTable;
  private readonly rarity: Uint8Array;
  private readonly seen: Uint8Array;

  constructor(tensors: Tensors) {
    this.keys = new KeyTable(tensors["ngrams.keys"].bytes);
    this.rarity = tensors["ngrams.rarity"].bytes;
    this.seen = new Uint8Array(this.rarity.length);
    this.seen[0] = 1;
  }

  bagOf(source: Tokenized): Bag {
    const { keys, rarity, seen } = this;
    const found: number[][] = [[], []];
    forEachNgram(source, (key, kind) => {
      const row = keys.rowOf(key);
      if (seen[row] === 0) found[kind].push(row);
      seen[row] = 1;
    });
    const rows = new Int32Array(1 + found[WORDS].length + found[CHARACTERS].length);
    const weights = new Float32Array(rows.length);
    weights[0] = 1;
    let at = 1;
    for (const kind of found) {
      const length = Math.sqrt(kind.reduce((sum, row) => sum + rarity[row] ** 2, 0));
      for (const row of kind) {
        seen[row] = 0;
        rows[at] = row;
        weights[at++] = rarity[row] / length;
      }
    }
    return { rows, weights };
  }
}
