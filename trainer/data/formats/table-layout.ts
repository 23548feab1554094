import { SpanletError } from "../../../shared/errors.ts";
import type { DataOptions } from "../options.ts";
import { quote } from "../problems.ts";
import { shareOf, tally } from "../tally.ts";
import { COLUMN_FLAGS, type Columns, columnIndex, plainName, usualColumns } from "./column-names.ts";
import type { Reading } from "./reader.ts";
import { isUsualHeader, type Row, usualWidth } from "./table-rows.ts";

export interface TableLayout extends Columns {
  /** The index of the first row of data. Above it are the header and any titles. */
  readonly first: number;
  readonly text: number;
  readonly label?: number;
}

/** How far down a header may be. */
const HEADER_ROWS = 20;
const SAMPLE_ROWS = 5000;
const SENTIMENT = /^(positive|negative|pos|neg)$/i;

const filled = ({ cells }: Row): number => cells.filter(Boolean).length;

/** The index of the row that names a column which the user asked for, or which is known by its name; or -1. */
function findNamedHeader(rows: readonly Row[], width: number, options: DataOptions): number {
  const asked = [options.textColumn, options.labelColumn, options.group].flatMap((name) =>
    name === undefined || /^\d+$/.test(name) ? [] : plainName(name),
  );
  const top = rows.slice(0, HEADER_ROWS);
  const asksFor = ({ cells }: Row): boolean =>
    asked.length > 0 && asked.every((name) => cells.map(plainName).includes(name));
  const sure = top.findIndex((row) => filled(row) >= Math.min(width, 2) && (asksFor(row) || isUsualHeader(row)));
  if (sure >= 0) return sure;
  // A class may be called `question` or `review`, but then its column has it more than once.
  const first = top.findIndex((row) => filled(row) >= Math.min(width, 2) && row.cells.length >= width);
  const cells = top[first]?.cells ?? [];
  const usual = [...usualColumns("textColumn", cells), ...usualColumns("labelColumn", cells)];
  const alone = (column: number): boolean => rows.every((row, i) => i === first || row.cells[column] !== cells[column]);
  return usual.some(alone) && cells.every(isShort) ? first : -1;
}

const isShort = (cell: string): boolean => cell.length <= 40 && cell.split(" ").length <= 4;

/** The characters in a column's different cells, not counting numbers, dates and ids. */
function amountOfText(cells: readonly string[]): number {
  const words = [...new Set(cells)].flatMap((cell) => cell.split(" "));
  return words.reduce((sum, word) => sum + (/\d/.test(word) && /^[!-~]+$/.test(word) ? 0 : word.length + 1), 0);
}

function describe({ header }: Columns, column: number, values: readonly string[]): string {
  return `${column + 1} (${quote(header?.[column] ?? values.find(Boolean) ?? "")})`;
}

function chooseColumns(
  rows: readonly Row[],
  columns: Columns,
  { options, textsOnly }: Reading,
): { text: number; label?: number } {
  const { path, header = [], width } = columns;
  // Spread over the file and at uneven steps, since its classes may be sorted or take turns.
  const sample = rows.filter((_, i) => (i * Math.SQRT2) % 1 < SAMPLE_ROWS / rows.length);
  const values = Array.from({ length: width }, (_, column) => sample.map(({ cells }) => cells[column]).filter(Boolean));
  const only = (key: "textColumn" | "labelColumn", ...tiers: number[][]): number | undefined => {
    const found = tiers.find((tier) => tier.length > 0) ?? [];
    if (found.length < 2) return found[0];
    const choices = found.map((column) => describe(columns, column, values[column])).join(" or ");
    throw new SpanletError(
      `${path}:${rows[0]?.line ?? 1}: the ${key === "textColumn" ? "text" : "class"} could be column ${choices}. ` +
        `Choose one, as in ${COLUMN_FLAGS[key]} ${found[0] + 1}.`,
    );
  };
  const askedLabel = columnIndex("labelColumn", options, columns);
  const free = [...values.keys()].filter((column) => column !== askedLabel && values[column].length > 0);
  const letters = values.map(amountOfText);
  const most = Math.max(...free.map((column) => letters[column]));
  const text =
    columnIndex("textColumn", options, columns) ??
    only(
      "textColumn",
      usualColumns("textColumn", header).filter((column) => column !== askedLabel),
      free.filter((column) => letters[column] > most * 0.7),
    ) ??
    0;
  if (textsOnly) return { text };
  if (askedLabel !== undefined) return { text, label: askedLabel };
  const group = columnIndex("group", options, columns);
  const others = free.filter(
    (column) => column !== text && column !== group && !/^id$|[_ ]id$/i.test(header[column] ?? ""),
  );
  const repeating = others.filter((column) => {
    const distinct = new Set(values[column]).size;
    return distinct > 1 && distinct <= values[column].length / 2;
  });
  const label = only(
    "labelColumn",
    usualColumns("labelColumn", header).filter((column) => column !== text),
    others.filter((column) => shareOf(values[column], (value) => SENTIMENT.test(value)) > 0.25),
    repeating,
    others,
  );
  return { text, label };
}

/** With no name to go by, the first row is a header if its class is one that no row below could have. */
function opensWithHeader(path: string, [top, ...rest]: readonly Row[], text: number, label: number): boolean {
  const name = top.cells[label] ?? "";
  const counts = tally(rest.map(({ cells }) => cells[label]).filter(Boolean));
  if (counts.has(name) || /^[\d\s,;|.-]*$/.test(name) || SENTIMENT.test(name) || !isShort(top.cells[text] ?? ""))
    return false;
  if (counts.size > 0 && [...counts.keys()].every((value) => /^[\d\s,;|.-]+$/.test(value))) return true;
  throw new SpanletError(
    `${path}:${top.line}: ${top.cells.map(quote).join(", ")} could be a header, or the only row of its class. ` +
      "Say which with --header yes or --header no.",
  );
}

/** Finds where a table's data starts and which columns hold the text and the class. In doubt it asks. */
export function layoutOfTable(path: string, rows: readonly Row[], reading: Reading): TableLayout {
  const { options } = reading;
  const usual = usualWidth(rows);
  const named = options.header === "no" ? -1 : findNamedHeader(rows, usual, options);
  const full = (row: Row): boolean => filled(row) >= Math.min(usual, 2) && row.cells.length >= usual;
  const top = named >= 0 ? named : Math.max(rows.slice(0, HEADER_ROWS).findIndex(full), 0);
  const layout = (headed: boolean): TableLayout => {
    const header = headed ? rows[top].cells : undefined;
    const columns = { path, header, width: header?.length ?? usual };
    const first = headed ? top + 1 : top;
    return { ...columns, first, ...chooseColumns(rows.slice(first), columns, reading) };
  };
  if (named >= 0 || options.header === "yes") return layout(true);
  const bare = layout(false);
  if (options.header === "no" || bare.label === undefined) return bare;
  return opensWithHeader(path, rows.slice(top), bare.text, bare.label) ? layout(true) : bare;
}
