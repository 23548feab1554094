// How much of some data a table knows, which says whether the table suits the data's language.

import { PIECE_KEYS } from "../../shared/embedder/embedder.ts";
import { MOST_PIECES, writePieces } from "../../shared/embedder/pieces.ts";
import { WORD_KEYS } from "../../shared/embedder/word-vectors.ts";
import { KeyTable } from "../../shared/hashing/key-table.ts";
import type { Tensors } from "../../shared/onnx/tensor.ts";
import type { Spelling } from "../../shared/text/spelling.ts";
import type { Lexicon } from "../corpus/lexicon.ts";

/** The share of the data's words that a bundled table must know. Text in other languages gets well below it. */
export const ENOUGH_COVERAGE = 0.8;

/** The share of the running words, leaving out numbers and punctuation, that pass a test. */
function shareOfWords(lexicon: Lexicon, isKnown: (word: Spelling) => boolean): number {
  let known = 0;
  let all = 0;
  lexicon.forEachSpelling((spelling, entry) => {
    if (!/^\p{L}+$/u.test(lexicon.entries[entry])) return;
    all += lexicon.counts[entry];
    if (isKnown(spelling)) known += lexicon.counts[entry];
  });
  return known / Math.max(1, all);
}

/** The share of the words that have a vector. */
export function coverage(table: Tensors, lexicon: Lexicon): number {
  const keys = new KeyTable(table[WORD_KEYS]?.bytes);
  return shareOfWords(lexicon, (word) => keys.rowOfWord(word.wordKey()) > 0);
}

/** A base without word vectors knows a word that it cuts into pieces, and does not just spell out letter by letter. */
export function baseCoverage(base: Tensors, lexicon: Lexicon): number {
  if (base[WORD_KEYS]) return coverage(base, lexicon);
  const keys = new KeyTable(base[PIECE_KEYS].bytes);
  const rows = new Int32Array(MOST_PIECES);
  return shareOfWords(lexicon, (word) => {
    writePieces(word, keys, rows, 0);
    const pieces = rows.filter(Boolean).length;
    return pieces > 0 && pieces <= Math.ceil(word.length / 2);
  });
}
