import { SpanletError } from "../../shared/errors.ts";
import type { Origin } from "./example.ts";
import { streamText, type TextFile, type TextOptions } from "./text.ts";

/** The most characters in one line: three times the length of "War and Peace". */
export const LONGEST_LINE = 10_000_000;

export function refuseLongLine(length: number, path: string, line: number): void {
  if (length <= LONGEST_LINE) return;
  const limit = LONGEST_LINE.toLocaleString("en");
  throw new SpanletError(`${path}:${line}: the line is over ${limit} characters long. Put each text on its own line.`);
}

/** A carriage return ends lines only in a file with no line feed. Elsewhere it is a stray character in someone's text. */
export const lineBreakOf = (text: string): string => (!text.includes("\n") && /\r./s.test(text) ? "\r" : "\n");

const withoutReturn = (line: string): string => (line.endsWith("\r") ? line.slice(0, -1) : line);

/**
 * Streams the lines of a file of any size, blank ones included, in batches as they arrive. It unpacks `.gz` and `.xz`,
 * and `-` is standard input.
 *
 * ```ts
 * for await (const lines of readLines("words.vec.gz")) for (const line of lines) use(line);
 * ```
 */
export async function* readLines(path: string, options?: TextOptions): AsyncGenerator<string[]> {
  let lineBreak: string | undefined;
  let unfinished = "";
  let count = 0;
  for await (const piece of streamText(path, options)) {
    if (lineBreak === undefined && /\n|\r./s.test(piece)) lineBreak = lineBreakOf(piece);
    const lines = piece.split(lineBreak ?? "\n");
    lines[0] = unfinished + lines[0];
    refuseLongLine(lines[0].length, path, count + 1);
    unfinished = lines.pop() as string;
    count += lines.length;
    if (lines.length > 0) yield lines.map(withoutReturn);
  }
  if (unfinished !== "") yield [withoutReturn(unfinished)];
}

/** Each line of a file that is held whole, with its number. */
export function* linesOf({ path, text }: TextFile): Generator<[text: string, line: number]> {
  const lineBreak = lineBreakOf(text);
  for (let start = 0, line = 1; start < text.length; line++) {
    const found = text.indexOf(lineBreak, start);
    const end = found < 0 ? text.length : found;
    refuseLongLine(end - start, path, line);
    yield [withoutReturn(text.slice(start, end)), line];
    start = end + 1;
  }
}

/** Each line that is not blank, with its place. */
export function* rowsOf(file: TextFile): Generator<[text: string, origin: Origin]> {
  for (const [text, line] of linesOf(file)) if (text.trim() !== "") yield [text, { file: file.path, line }];
}

/** The first lines that are not blank, to tell a format by. */
export function firstLines(file: TextFile, count: number): string[] {
  const lines: string[] = [];
  for (const [text] of rowsOf(file)) if (lines.push(text) === count) break;
  return lines;
}

/** The words of a line. Only spaces and tabs separate them: a no-break space can be inside a token. */
export const wordsOf = (line: string): string[] => line.match(/[^ \t]+/g) ?? [];
