// A base's sub-word pieces are those of its sentence teacher, which can then say what each one means.

import { forEachPiece, MOST_PIECES, writePieces } from "../../shared/embedder/pieces.ts";
import { KeyTable, keysOf } from "../../shared/hashing/key-table.ts";
import type { StoredTensor } from "../../shared/onnx/tensor.ts";
import { Spelling } from "../../shared/text/spelling.ts";
import { tokenize } from "../../shared/text/tokenizer.ts";
import { storeKeys } from "../corpus/keys.ts";
import type { Lexicon } from "../corpus/lexicon.ts";
import { SEVERAL_TEXTS } from "../corpus/privacy.ts";
import type { Transformer } from "../transformers/load.ts";

export interface Piece {
  /** Its number in the teacher's vocabulary. */
  readonly id: number;
  readonly text: string;
}

export interface Pieces {
  readonly keys: StoredTensor;
  /** In the order of the keys. */
  readonly pieces: readonly Piece[];
  /** For each key: its share of all the pieces in the text. */
  readonly frequencies: readonly number[];
}

/** The teacher's pieces under each of our keys, in its own order. There are several where they differ only in case. */
export function vocabularyOf({ config, encode, decode }: Transformer): Map<number, Piece[]> {
  const vocabulary = new Map<number, Piece[]>();
  const spelling = new Spelling();
  const lead = encode("a");
  for (let id = 0; id < (config.vocab_size ?? 0); id++) {
    // However a tokenizer marks the pieces that begin a word, it puts a space before them when it decodes.
    const [, space, text] = /^a( ?)(\S+)$/.exec(decode([...lead, id])) ?? [];
    if (!text || tokenize(text).starts.length !== 1) continue;
    const word = space ? text : `a${text}`;
    forEachPiece(spelling.read(word, 0, word.length), word.length - text.length, (key, end) => {
      if (end === spelling.length) vocabulary.set(key, [...(vocabulary.get(key) ?? []), { id, text }]);
    });
  }
  return vocabulary;
}

/** How often each row of a table of pieces is used, by the words that several texts have. */
function countRows(keys: StoredTensor, lexicon: Lexicon): number[] {
  const table = new KeyTable(keys.bytes);
  const counts = new Array<number>(table.size + 1).fill(0);
  const rows = new Int32Array(MOST_PIECES);
  lexicon.forEachSpelling((spelling, entry) => {
    if (lexicon.openHolders[entry] !== SEVERAL_TEXTS) return;
    writePieces(spelling, table, rows, 0);
    for (const row of rows) counts[row] += lexicon.counts[entry];
  });
  return counts.slice(1);
}

/**
 * Up to `most` of the teacher's pieces: those that the text uses most, and then those that the teacher lists first. A
 * multilingual teacher also has many in other scripts, so the pieces with a character that the text lacks come last.
 */
export function choosePieces(teacher: Transformer, lexicon: Lexicon, most: number): Pieces {
  const vocabulary = vocabularyOf(teacher);
  const all = storeKeys(vocabulary.keys());
  const counts = countRows(all, lexicon);
  const common = lexicon.entries.filter((_, entry) => lexicon.openHolders[entry] === SEVERAL_TEXTS);
  const alphabet = new Set(common.join("").toLowerCase());
  const chosen = keysOf(all)
    .map((key, i) => {
      const cases = vocabulary.get(key) as Piece[];
      const piece = cases.findLast(({ text }) => text === text.toLowerCase()) ?? cases[0];
      const foreign = Number([...piece.text.toLowerCase()].some((character) => !alphabet.has(character)));
      return { key, piece, count: counts[i], foreign, rank: cases[0].id };
    })
    .sort((a, b) => b.count - a.count || a.foreign - b.foreign || a.rank - b.rank)
    .slice(0, most)
    .sort((a, b) => a.key - b.key);
  const total = counts.reduce((sum, count) => sum + count, 1);
  return {
    keys: storeKeys(chosen.map(({ key }) => key)),
    pieces: chosen.map(({ piece }) => piece),
    frequencies: chosen.map(({ count }) => count / total),
  };
}
