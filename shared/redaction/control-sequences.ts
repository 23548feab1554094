// What interrupts the words of logs and raw e-mail, and is not markup to a model: `\x1b[31mAnna` has the token `31mAnna`.

import type { Input } from "../model.ts";
import type { Range } from "../text/markup.ts";

/** A terminal's colour code, also as JSON escapes it, and quoted-printable's soft break at the end of a full line. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: that is how a colour code begins
const SEQUENCE = /(?:\x1b|\\u001[bB])\[[\d;]{0,32}[mK]|=(?<=.{70})\r?\n/g;

/** The input with zero-width spaces in their place, which keep its offsets and which a model does not read. */
export const withoutControlSequences = (input: Input): Input =>
  typeof input === "string" ? input.replace(SEQUENCE, ({ length }) => "\u200b".repeat(length)) : input;

export const controlSequencesIn = (text: string): Range[] =>
  Array.from(text.matchAll(SEQUENCE), ({ 0: { length }, index }) => ({ start: index, end: index + length }));
