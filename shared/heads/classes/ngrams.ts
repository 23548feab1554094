import { finish, hashOf, mix, seeded } from "../../hashing/hash.ts";
import { KeyTable } from "../../hashing/key-table.ts";
import { memoSize, WordMemo } from "../../hashing/word-memo.ts";
import { smallInts } from "../../kernels/slab.ts";
import type { Tensors } from "../../onnx/tensor.ts";
import { Spelling } from "../../text/spelling.ts";
import type { Tokenized } from "../../text/tokenizer.ts";
import { type ClassesHead, ngramNames } from "./head.ts";

const WORD_SEED = 64;
const CHARACTER_SEED = seeded(65);
const EDGE = 32;
const SHORTEST = 2;
const LONGEST = 5;

/** How many rows of character n-grams a memoised token can have. */
const MOST_ROWS = 37;

const spelling = new Spelling();
const characterKeys = new Int32Array(LONGEST * spelling.folded.length);
const characterRows = new Int32Array(characterKeys.length);

const wordKeyOf = ({ folded, length }: Spelling): number => hashOf(WORD_SEED, folded, 0, length);

const bigramKeyOf = (last: number, word: number): number => finish(mix(mix(WORD_SEED, last), word));

/** Writes to `characterKeys` the keys of the n-grams of 2 to 5 characters within a word and its two edges. Returns how many. */
function hashCharacterNgrams({ folded, length }: Spelling): number {
  let count = 0;
  for (let first = -1; first < length; first++) {
    let hash = CHARACTER_SEED;
    for (let at = first; at <= length && at < first + LONGEST; at++) {
      hash = mix(hash, at < 0 || at === length ? EDGE : folded[at]);
      if (at - first + 1 >= SHORTEST) characterKeys[count++] = finish(hash);
    }
  }
  return count;
}

/** Visits the keys of a text's words, word bigrams and character n-grams, each with its first and last token. */
export function forEachNgram(
  { text, tokens: { starts, ends } }: Tokenized,
  visit: (key: number, first: number, last: number) => void,
): void {
  for (let token = 0, last = 0; token < starts.length; token++) {
    const word = wordKeyOf(spelling.read(text, starts[token], ends[token]));
    visit(word, token, token);
    visit(bigramKeyOf(last, word), Math.max(0, token - 1), token);
    last = word;
    for (let i = 0, count = hashCharacterNgrams(spelling); i < count; i++) visit(characterKeys[i] >>> 0, token, token);
  }
}

/** Rows of the n-gram table and their weights. The first is always row 0, the bias. */
export interface Bag {
  readonly rows: Int32Array;
  readonly weights: Float32Array;
}

/** The most rows that one token adds to a bag. */
const TOKEN_ROWS = characterKeys.length + 2;

/**
 * TF-IDF with binary term frequencies. Word n-grams and character n-grams are each normalised to unit length, or the
 * many character n-grams would drown the others.
 */
export class NgramIndex {
  private readonly keys: KeyTable;
  private readonly idf: Uint8Array;
  /** A bit for each row, set while it is in the bag that is being filled. */
  private readonly seen: Int32Array;
  /** For a token: its word's key and row, how many rows its character n-grams have, and those rows if there is room for them. */
  private readonly memo: WordMemo;
  private rows = new Int32Array(4 * TOKEN_ROWS);
  private weights = new Float32Array(this.rows.length);

  constructor(head: Pick<ClassesHead, "name">, tensors: Tensors, cachedTokens?: number) {
    this.memo = new WordMemo(memoSize(cachedTokens), 3 + MOST_ROWS);
    const names = ngramNames(head);
    this.keys = new KeyTable(tensors[names.keys].bytes);
    this.idf = tensors[names.idf].bytes;
    this.seen = new Int32Array(Math.ceil(this.idf.length / 32));
  }

  bagOf(source: Tokenized): Bag {
    const { rows, weights } = this.borrowBagOf(source);
    return { rows: rows.slice(), weights: weights.slice() };
  }

  /** The same, in arrays that the next call writes over. */
  borrowBagOf({ text, tokens: { starts, ends } }: Tokenized): Bag {
    const { keys, memo, seen } = this;
    const { values } = memo;
    const { length } = starts;
    const bigrams = smallInts(length);
    // Each token's word, and then each one's bigram.
    const words = smallInts(2 * length);
    const entries = memo.entriesOf(text, starts, ends, 0, length);
    let count = 1;
    seen[0] = 1;
    for (let token = 0, last = 0; token < length; token++) {
      const at = memo.find(text, starts[token], ends[token], entries[token]);
      if (memo.empty || values[at + 2] > MOST_ROWS) {
        const known = this.remember(spelling.read(text, starts[token], ends[token]), at);
        count = this.add(characterRows, 0, known, count);
      } else count = this.add(values, at + 3, values[at + 2], count);
      words[token] = values[at + 1];
      bigrams[token] = bigramKeyOf(last, values[at]);
      last = values[at];
    }
    keys.rowsOf(bigrams, length, words, length);
    const characters = count;
    count = this.add(words, 0, 2 * length, count);
    this.weights[0] = 1;
    this.weigh(1, characters);
    this.weigh(characters, count);
    return { rows: this.rows.subarray(0, count), weights: this.weights.subarray(0, count) };
  }

  /** Fills a token's numbers in the memo. Returns how many rows its character n-grams have, and leaves them in `characterRows`. */
  private remember(token: Spelling, at: number): number {
    const { keys } = this;
    const { values } = this.memo;
    values[at] = wordKeyOf(token);
    values[at + 1] = keys.rowOf(values[at] >>> 0);
    const count = hashCharacterNgrams(token);
    keys.rowsOf(characterKeys, count, characterRows);
    let known = 0;
    for (let i = 0; i < count; i++) {
      characterRows[known] = characterRows[i];
      known += Math.min(1, characterRows[i]);
    }
    for (let i = 0; i < known && i < MOST_ROWS; i++) values[at + 3 + i] = characterRows[i];
    values[at + 2] = known;
    return known;
  }

  /** Adds to the bag's `count` rows those of `from` that it lacks, and returns the new count. */
  private add(from: Int32Array, first: number, size: number, count: number): number {
    if (count + size > this.rows.length) {
      const grown = new Int32Array(2 * (count + size));
      grown.set(this.rows);
      [this.rows, this.weights] = [grown, new Float32Array(grown.length)];
    }
    const { rows, seen } = this;
    let end = count;
    // With no branch, since the processor could not predict it.
    for (let at = first; at < first + size; at++) {
      const row = from[at];
      const bits = seen[row >> 5];
      seen[row >> 5] = bits | (1 << row);
      rows[end] = row;
      end += (~bits >> row) & 1;
    }
    return end;
  }

  /** Scales the bag's rows [from, to) to unit length, and forgets that they were seen. */
  private weigh(from: number, to: number): void {
    const { rows, weights, idf, seen } = this;
    let squares = 0;
    for (let at = from; at < to; at++) {
      const weight = idf[rows[at]];
      seen[rows[at] >> 5] = 0;
      weights[at] = weight;
      squares += weight * weight;
    }
    const scale = 1 / Math.sqrt(squares);
    for (let at = from; at < to; at++) weights[at] *= scale;
  }
}
