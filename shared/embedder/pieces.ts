import { finish, mix, seeded } from "../hashing/hash.ts";
import type { KeyTable } from "../hashing/key-table.ts";
import type { Spelling } from "../text/spelling.ts";

/** The most sub-word pieces that a token has. Any further ones are left out. */
export const MOST_PIECES = 8;

/** In characters. */
const LONGEST_PIECE = 16;

/** As in WordPiece, a piece that begins a word is not the same as one that continues it. */
const FIRST_SEED = seeded(3);
const LATER_SEED = seeded(4);

/** The running hash of each possible piece from one start. */
const hashes = new Int32Array(LONGEST_PIECE);

/** Fills `hashes` for the pieces that start at character `start`, the shortest first, and returns how many there are. */
function hashPieces({ folded, length }: Spelling, start: number): number {
  const count = Math.min(LONGEST_PIECE, length - start);
  for (let i = 0, hash = start === 0 ? FIRST_SEED : LATER_SEED; i < count; i++) {
    hash = mix(hash, folded[start + i]);
    hashes[i] = hash;
  }
  return count;
}

/** Visits the key of each possible piece of a token that starts at character `start`, the shortest first. */
export function forEachPiece(token: Spelling, start: number, visit: (key: number, end: number) => void): void {
  for (let i = 0, count = hashPieces(token, start); i < count; i++) visit(finish(hashes[i]), start + i + 1);
}

/**
 * Segments a token by greedy longest match, as WordPiece does, and writes the rows of its pieces to `MOST_PIECES` slots
 * of `out`. A character that begins no known piece is skipped.
 */
export function writePieces(token: Spelling, keys: KeyTable, out: Int32Array, offset: number): void {
  let slot = offset;
  for (let start = 0; start < token.length && slot < offset + MOST_PIECES; ) {
    let size = hashPieces(token, start);
    let row = keys.rowOf(finish(hashes[size - 1]));
    while (row === 0 && size > 1) row = keys.rowOf(finish(hashes[--size - 1]));
    if (row > 0) out[slot++] = row;
    start += size;
  }
  while (slot < offset + MOST_PIECES) out[slot++] = 0;
}
