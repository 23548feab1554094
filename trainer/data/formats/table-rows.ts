import Papa from "papaparse";
import { lineBreakOf, refuseLongLine } from "../lines.ts";
import type { DataOptions } from "../options.ts";
import { commonest, shareOf } from "../tally.ts";
import type { TextFile } from "../text.ts";
import { usualColumns } from "./column-names.ts";

export interface Row {
  readonly cells: string[];
  readonly line: number;
  /** Whether its quotation marks do not pair up. */
  readonly broken: boolean;
}

const SAMPLE_CHARACTERS = 1 << 16;
/** In order of preference, for a file that two of them fit equally well. */
const DELIMITERS = ["\t", "; ", ";", ", ", ",", "|"];
/** Excel's way to name the delimiter on the first line. */
const DECLARED = /^"?sep=(.)"?\r?$/m;

function parse({ path, text }: TextFile, delimiter: string, quoted: boolean): Row[] {
  const rows: Row[] = [];
  let line = 1;
  let start = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: "\n",
    fastMode: !quoted,
    step({ data, errors, meta }) {
      const broken = errors.length > 0;
      if (!broken) refuseLongLine(meta.cursor - start, path, line);
      if (data.some((cell) => cell.trim() !== "")) rows.push({ cells: data.map((cell) => cell.trim()), line, broken });
      for (let at = text.indexOf("\n", start); at >= 0 && at < meta.cursor; at = text.indexOf("\n", at + 1)) line++;
      start = meta.cursor;
    },
  });
  return rows;
}

export const usualWidth = (rows: readonly Row[]): number => commonest(rows.map(({ cells }) => cells.length)) ?? 0;

/** The fraction of the rows that are whole and of the usual width, if that is more than one column. */
function evenness(rows: readonly Row[]): number {
  const width = usualWidth(rows.filter(({ cells }) => cells.length > 1));
  return shareOf(rows, ({ cells, broken }) => !broken && cells.length === width);
}

/**
 * Spreadsheets quote the cells of a tab-parted file, and scripts do not: theirs may open with a quotation mark that
 * never closes. Quotes count only if they all pair up and the lines are not whole rows without them.
 */
function parseRows(file: TextFile, delimiter: string): Row[] {
  if (delimiter !== "\t") return parse(file, delimiter, true);
  const plain = parse(file, delimiter, false);
  if (!file.text.includes('"')) return plain;
  // One stray mark could swallow the rest of the file, so look for strays before parsing with quotes.
  const stray = /^"(?:[^"]|"")*"[^"]/;
  if (plain.some(({ cells }) => cells.some((cell) => cell[0] === '"' && stray.test(cell)))) return plain;
  const quoted = parse(file, delimiter, true);
  const swallowed = quoted.some(({ cells }) => cells.some((cell) => cell.includes("\n") && cell.includes("\t")));
  return quoted.some(({ broken }) => broken) || (swallowed && evenness(plain) >= evenness(quoted)) ? plain : quoted;
}

const withLineFeeds = (text: string): string => text.replaceAll(lineBreakOf(text) === "\r" ? "\r" : "\r\n", "\n");

/** Whether a row names both a text and a class. */
export const isUsualHeader = ({ cells }: Row): boolean =>
  usualColumns("textColumn", cells).length > 0 && usualColumns("labelColumn", cells).length > 0;

/** The delimiter that best fits the start of a file, and how well: over 1 if it reveals a header. */
export function findDelimiter({ path, text }: TextFile): { delimiter: string; fit: number } {
  const sample = { path, text: withLineFeeds(text.slice(0, SAMPLE_CHARACTERS)) };
  const fits = DELIMITERS.map((delimiter) => {
    const rows = parseRows(sample, delimiter);
    const width = usualWidth(rows);
    return { delimiter, width, fit: evenness(rows) + (rows.slice(0, 20).some(isUsualHeader) ? 1 : 0) };
  });
  // Texts are full of commas and have no tabs, and `a, b` is `a,b` only if that loses no column.
  const [tab] = fits;
  if (tab.fit > 0.8) return tab;
  const narrower = (i: number): boolean =>
    fits[i].delimiter.endsWith(" ") && fits[i].fit <= fits[i + 1].fit && fits[i].width < fits[i + 1].width;
  const best = fits.filter((_, i) => !narrower(i)).reduce((a, b) => (b.fit > a.fit ? b : a));
  return best.fit > 0.5 ? best : { delimiter: /\.tsv/i.test(path) ? "\t" : ",", fit: 0 };
}

/** The rows of a table that are not empty, with their cells trimmed. */
export function readRows(file: TextFile, options: DataOptions): Row[] {
  const given = options.delimiter?.replace(/^(\\t|tab)$/, "\t") ?? (options.format === "tsv" ? "\t" : undefined);
  const declared = DECLARED.exec(file.text.slice(0, 10))?.[1];
  const text = withLineFeeds(declared ? file.text.replace(DECLARED, "") : file.text);
  return parseRows({ path: file.path, text }, given ?? declared ?? findDelimiter(file).delimiter);
}
