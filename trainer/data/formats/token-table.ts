import { SpanletError } from "../../../shared/errors.ts";
import { quote } from "../problems.ts";
import { columnIndex } from "./column-names.ts";
import { TOKEN_HEADER } from "./conll.ts";
import type { Draft, Reading } from "./reader.ts";
import { type Row, usualWidth } from "./table-rows.ts";
import { areTags, type Sentence, taggedExamples } from "./tags.ts";

const SAMPLE_ROWS = 2000;

/** The last column of entity tags, if this is a table of tokens; or else -1. */
export function tagColumnOf(rows: readonly Row[]): number {
  const sample = rows.slice(0, SAMPLE_ROWS);
  return Array.from({ length: usualWidth(sample) }, (_, column) =>
    sample.map(({ cells }) => cells[column] ?? ""),
  ).findLastIndex((cells) => cells.includes("O") && cells.some((cell) => /^[BI]-./.test(cell)) && areTags(cells));
}

/** A token in each row of a spreadsheet. A sentence ends at an empty row, or where the sentence's number changes. */
export function readTokenTable(path: string, rows: readonly Row[], reading: Reading): Iterable<Draft> {
  const { options, problems } = reading;
  const top = rows
    .slice(0, 20)
    .findIndex(({ cells }) => cells.some((cell) => TOKEN_HEADER.test(cell)) && !cells.some((cell) => areTags([cell])));
  const header = rows[top]?.cells;
  const columns = { path, header, width: usualWidth(rows) };
  const tag = columnIndex("labelColumn", options, columns) ?? tagColumnOf(rows);
  const token =
    columnIndex("textColumn", options, columns) ??
    header?.findIndex((name) => TOKEN_HEADER.test(name)) ??
    (tag === 0 ? 1 : 0);
  const number = header?.findIndex((name) => /^sent/i.test(name)) ?? -1;
  reading.explain(`tokens in column ${token + 1}, tags in column ${tag + 1}`);
  const sentences: (Sentence & { tokens: string[]; tags: string[]; lines: number[] })[] = [];
  let current = "";
  for (const [i, { cells, line, broken }] of rows.entries()) {
    const origin = { file: path, line };
    if (broken)
      throw new SpanletError(`${path}:${line}: the quotation marks do not pair up. Write the token " as """".`);
    if (i < top) problems.add("skipped-line", origin, `${quote(cells.join(" ").trim())} is a title.`);
    if (i <= top) continue;
    const opens = number < 0 ? line > rows[i - 1]?.line + 1 : cells[number] !== "" && cells[number] !== current;
    if (opens || sentences.length === 0) sentences.push({ tokens: [], tags: [], lines: [], origin });
    current = cells[number] || current;
    const { tokens, tags, lines } = sentences[sentences.length - 1];
    tokens.push(cells[token] ?? "");
    tags.push(cells[tag] ?? "");
    lines.push(line);
  }
  return taggedExamples(sentences, reading);
}
