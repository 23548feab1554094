// CSV and TSV. A parser would lose each cell's quotes and each row's line end, so the cells are replaced where they lie.

import Papa from "papaparse";
import { SpanletError } from "../../shared/errors.ts";
import { LONGEST_LINE } from "../../trainer/data/lines.ts";
import type { Rewriter } from "./rewriter.ts";

/** A column's name is read again with each of its cells, so only this much of it counts. */
const LONGEST_NAME = 40;

const MOST_TITLE_ROWS = 10;

interface Cell {
  readonly value: string;
  readonly quoted: boolean;
  /** The delimiter or the line end after it. */
  readonly ending: string;
}

/** Where the quoted cell that opens at `start` ends, or -1 if it goes on beyond the text. */
function closingOf(text: string, start: number): number {
  let at = text.indexOf('"', start + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at < 0 ? at : at + 1;
}

/** The whole rows in some lines, and what is left of a row whose quoted cell is still open. */
function rowsIn(text: string, delimiter: string, isLast: boolean): { rows: Cell[][]; rest: string } {
  const endings = new RegExp(`\\u{${delimiter.charCodeAt(0).toString(16)}}|\\r\\n?|\\n|$`, "gu");
  const rows: Cell[][] = [];
  let row: Cell[] = [];
  let rowStart = 0;
  for (let at = 0; at < text.length || row.length > 0; ) {
    const closing = text[at] === '"' ? closingOf(text, at) : at;
    if (closing < 0 && !isLast) break;
    endings.lastIndex = Math.max(at, closing);
    const { 0: ending, index } = endings.exec(text) as RegExpExecArray;
    // A quote that does not enclose the whole cell is only a character of it.
    const quoted = closing > at && index === closing;
    const value = quoted ? text.slice(at + 1, index - 1).replaceAll('""', '"') : text.slice(at, index);
    row.push({ value, quoted, ending });
    at = index + ending.length;
    if (ending === delimiter) continue;
    rows.push(row);
    [row, rowStart] = [[], at];
  }
  return { rows, rest: text.slice(rowStart) };
}

const written = (row: readonly Cell[], values: readonly string[]): string =>
  row.map(({ quoted, ending }, i) => (quoted ? `"${values[i].replaceAll('"', '""')}"` : values[i]) + ending).join("");

const guessedDelimiter = (lines: string): string =>
  Papa.parse(lines, { preview: 20, skipEmptyLines: true, delimitersToGuess: [",", ";", "\t", "|"] }).meta.delimiter;

/** The first row that is about as full as any, since a title may stand above it. An index column has no name. */
function headerIndex(rows: readonly string[][]): number {
  const filled = rows.slice(0, MOST_TITLE_ROWS).map((row) => row.filter(Boolean).length);
  const most = Math.max(...filled);
  return filled.findIndex((count) => count >= Math.min(most, Math.max(2, most - 1)));
}

/** The header is redacted like any other row. Each cell that this leaves as it is names its column. */
export async function* rewriteTable(
  runs: AsyncIterable<string>,
  rewriter: Rewriter,
  given?: string,
): AsyncGenerator<string> {
  let delimiter = given;
  let names: readonly string[] | undefined;
  let rest = "";
  async function rewritten(lines: string, isLast: boolean): Promise<string> {
    delimiter ??= guessedDelimiter(lines);
    const read = rowsIn(rest + lines, delimiter, isLast);
    rest = read.rest;
    if (rest.length > LONGEST_LINE)
      throw new SpanletError("A quoted cell of the table is never closed. Mend its quotes.");
    const cells = read.rows.map((row) => row.map(({ value }) => value));
    if (names || cells.length === 0) return (await body(read.rows, cells, names ?? [])).text;
    const count = headerIndex(cells) + 1;
    const top = await body(read.rows.slice(0, count), cells.slice(0, count), []);
    names = cells[count - 1].map((name, i) => (top.values[count - 1][i] === name ? name.slice(0, LONGEST_NAME) : ""));
    return top.text + (await body(read.rows.slice(count), cells.slice(count), names)).text;
  }
  async function body(
    rows: Cell[][],
    cells: string[][],
    names: readonly string[],
  ): Promise<{ text: string; values: string[][] }> {
    const values = await rewriter.rows(cells.map((one) => ({ cells: one, names })));
    return { text: rows.map((row, i) => written(row, values[i])).join(""), values };
  }
  for await (const lines of runs) yield rewritten(lines, false);
  if (rest !== "") yield rewritten("", true);
}
