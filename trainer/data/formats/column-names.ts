import { SpanletError } from "../../../shared/errors.ts";
import type { DataOptions } from "../options.ts";
import { quote } from "../problems.ts";

export const COLUMN_FLAGS = { textColumn: "--text-column", labelColumn: "--label-column", group: "--group" } as const;
export type ColumnOption = keyof typeof COLUMN_FLAGS;

/** A column's name without its case, spaces or punctuation. */
export const plainName = (name: string): string => name.toLowerCase().replace(/[\s_.:*-]/g, "");

/** What people call the text and the class, in tiers: a name in the first wins over any in the second. */
const USUAL_NAMES = {
  textColumn: [
    "text",
    "sentence content body message review reviewtext tweet tweettext comment commenttext utterance query phrase " +
      "document description question input texto texte tekst текст",
  ],
  labelColumn: [
    "label labels",
    "class classes category categories intent sentiment target tag tags emotion topic polarity " +
      "etiqueta kategorie kategoria метка класс категория",
  ],
};

/** The indexes of the names that usually mean the text or the class. More than one leaves the choice open. */
export function usualColumns(key: keyof typeof USUAL_NAMES, names: readonly string[]): number[] {
  const tiers = USUAL_NAMES[key].map((tier) => tier.split(" "));
  const matches = tiers.map((tier) => names.flatMap((name, i) => (tier.includes(plainName(name)) ? i : [])));
  return matches.find((columns) => columns.length > 0) ?? [];
}

export interface Columns {
  readonly path: string;
  readonly header?: readonly string[];
  readonly width: number;
}

/** The index of the column that the user chose by name or number, if they chose one. */
export function columnIndex(key: ColumnOption, options: DataOptions, columns: Columns): number | undefined {
  const wanted = options[key];
  if (wanted === undefined) return undefined;
  const { path, header, width } = columns;
  if (/^\d+$/.test(wanted) && +wanted >= 1 && +wanted <= width) return +wanted - 1;
  const index = header?.findIndex((name) => plainName(name) === plainName(wanted)) ?? -1;
  if (index >= 0) return index;
  const names = header ? `, or one of ${header.map(quote).join(", ")}` : "";
  throw new SpanletError(
    `${path}:1: there is no column ${quote(wanted)}. Give ${COLUMN_FLAGS[key]} a number from 1 to ${width}${names}.`,
  );
}
