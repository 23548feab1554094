/** A text's pieces. Piece `i` is a part of the word at [starts[i], ends[i]). */
export interface Aligned {
  readonly pieces: number[];
  readonly starts: number[];
  readonly ends: number[];
}

/** What lies between spaces, which every tokenizer cuts the same alone as in its text. A longer run is parted. */
const CHUNK = /\S{1,64}/gu;
const WORD = /\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{M}\p{N}])+|.[\p{M}\p{Emoji_Modifier}]*/gsu;

/**
 * Gives pieces their offsets, which the library does not. A word ends at a piece if the text up to its end is cut
 * into just the pieces up to that one. That holds whatever the tokenizer does to case, accents and unknown characters.
 */
export function align(text: string, encode: (text: string) => number[]): Aligned {
  const aligned: Aligned = { pieces: [], starts: [], ends: [] };
  for (const { 0: chunk, index } of text.matchAll(CHUNK)) {
    const space = /\s/.test(text.charAt(index - 1)) ? " " : "";
    const pieces = encode(space + chunk);
    let start = 0;
    let taken = 0;
    for (const { 0: word, index: at } of chunk.matchAll(WORD)) {
      const end = at + word.length;
      const sofar = end === chunk.length ? pieces : encode(space + chunk.slice(0, end));
      if (sofar.some((piece, i) => piece !== pieces[i])) continue;
      for (; taken < sofar.length; taken++) {
        aligned.pieces.push(pieces[taken]);
        aligned.starts.push(index + start);
        aligned.ends.push(index + end);
      }
      start = end;
    }
  }
  return aligned;
}
