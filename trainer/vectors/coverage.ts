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

/** The mean of some measure over the running words, leaving out numbers and punctuation. */
function meanOverWords(lexicon: Lexicon, measure: (word: Spelling) => number | boolean): number {
  let total = 0;
  let words = 0;
  lexicon.forEachSpelling((spelling, entry) => {
    if (!/^\p{L}+$/u.test(lexicon.entries[entry])) return;
    words += lexicon.counts[entry];
    total += lexicon.counts[entry] * Number(measure(spelling));
  });
  return total / Math.max(1, words);
}

/** The share of the words that have a vector. */
export function coverage(table: Tensors, lexicon: Lexicon): number {
  const keys = new KeyTable(table[WORD_KEYS]?.bytes);
  return meanOverWords(lexicon, (word) => keys.rowOfWord(word.wordKey()) > 0);
}

function pieceCounter(base: Tensors): (word: Spelling) => number {
  const keys = new KeyTable(base[PIECE_KEYS].bytes);
  const rows = new Int32Array(MOST_PIECES);
  return (word) => {
    writePieces(word, keys, rows, 0);
    return rows.filter(Boolean).length || Number.POSITIVE_INFINITY;
  };
}

/** A base without word vectors knows a word that it cuts into pieces, and does not just spell out letter by letter. */
export function baseCoverage(base: Tensors, lexicon: Lexicon): number {
  if (base[WORD_KEYS]) return coverage(base, lexicon);
  const piecesOf = pieceCounter(base);
  return meanOverWords(lexicon, (word) => piecesOf(word) <= Math.ceil(word.length / 2));
}

/** The pieces that a base needs for a word, on average. It needs the fewest in the languages that it was made for. */
export function fertility(base: Tensors, lexicon: Lexicon): number {
  const piecesOf = pieceCounter(base);
  return meanOverWords(lexicon, (word) => Math.min(MOST_PIECES, piecesOf(word)));
}
