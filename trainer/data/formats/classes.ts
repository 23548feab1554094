import { listed } from "../options.ts";
import { quote } from "../problems.ts";
import { ranked, shareOf, tally } from "../tally.ts";
import type { Reading } from "./reader.ts";

const SEPARATORS = [",", ";", "|"];
/** How pandas and JSON write a list into a cell. */
const LIST = /^\[(.*)\]$/s;

const piecesOf = (cell: string, separator: string): string[] => cell.split(separator).map((piece) => piece.trim());

/** A mark parts classes only if what it parts also stands alone, so that `Food, drink` can be one class. */
function findSeparator(cells: readonly string[]): string | undefined {
  const distinct = new Set(cells);
  return SEPARATORS.find((separator) => {
    const joined = [...distinct].filter((cell) => cell.includes(separator));
    return (
      shareOf(
        joined.flatMap((cell) => piecesOf(cell, separator)),
        (piece) => distinct.has(piece),
      ) > 0.5
    );
  });
}

/** A class that is a number has its name from `--label-names`. A spreadsheet's `1.0` is `1`. */
export function classNamer({ options }: Reading): (label: string) => string {
  const names = listed(options.labelNames);
  return (label) => {
    const digits = label.normalize("NFKC");
    if (!/^\d+([.,]0+|(\.\d+)?e\+\d+)?$/i.test(digits)) return label;
    const number = Number.parseFloat(digits);
    return names[number] ?? (/\D/.test(digits) ? String(number) : digits);
  };
}

/** The classes in each cell of a column; undefined for an empty cell. */
export function classCells(column: readonly string[], reading: Reading): (string[] | undefined)[] {
  const cells = column.map((cell) => cell.trim());
  const given = reading.options.labelSeparator;
  const separator = given === "none" ? undefined : (given ?? findSeparator(cells));
  if (separator) reading.explain(`several classes in a cell, parted by ${quote(separator)}`);
  const nameOf = classNamer(reading);
  const lists = shareOf(cells, (cell) => cell === "" || LIST.test(cell)) === 1;
  const parse = (cell: string): string[] => {
    if (lists) return piecesOf(cell.slice(1, -1), ",").map((piece) => piece.replace(/^(["'])(.*)\1$/s, "$2"));
    return separator ? piecesOf(cell, separator) : [cell];
  };
  const meanings = new Map([...new Set(cells)].map((cell) => [cell, parse(cell).filter(Boolean).map(nameOf)]));
  return cells.map((cell) => (cell === "" ? undefined : meanings.get(cell)));
}

const ID_NAME = /id$/i;
const CLASS_NAME = /label|class|categ|intent|topic|target/i;

/**
 * Whether a column numbers sources that have several rows each, such as a tweet and its paraphrases. A split that
 * parted those rows would leak. A column with about as few values as there are classes is no such thing.
 */
export function namesDocuments(name: string | undefined, values: readonly string[], classes: number): boolean {
  const id = name === undefined ? shareOf(values, (value) => /\d/.test(value)) > 0.9 : ID_NAME.test(name);
  if (!id || CLASS_NAME.test(name ?? "")) return false;
  const sizes = ranked(tally(values.filter(Boolean)));
  return sizes.length >= Math.max(5, 3 * classes) && sizes[0][1] > 1;
}
