import { quote } from "../problems.ts";
import type { TextFile } from "../text.ts";
import { classCells, namesDocuments } from "./classes.ts";
import { columnIndex } from "./column-names.ts";
import type { Draft, Reading } from "./reader.ts";
import { layoutOfTable, type TableLayout } from "./table-layout.ts";
import { findDelimiter, type Row, readRows } from "./table-rows.ts";
import { readTokenTable, tagColumnOf } from "./token-table.ts";

/** For a file whose name does not say. Prose has commas too, so only tabs or a header will do. */
export function isTable(file: TextFile): boolean {
  const { delimiter, fit } = findDelimiter(file);
  return fit > 1 || (delimiter === "\t" && fit > 0.9 && !/^\t/m.test(file.text.slice(0, 2000)));
}

const TOTAL = /^((grand )?total|sum|итого|):?$|^[\d.,]+$/i;

/** The rows that hold data. All the others are accounted for. */
function dataRows(rows: readonly Row[], { path, header, first, width }: TableLayout, { problems }: Reading): Row[] {
  return rows.filter(({ cells, line, broken }, i) => {
    const origin = { file: path, line };
    if (broken) {
      const fix = 'Put the whole cell in quotation marks, and write each one inside it twice ("").';
      problems.add("bad-row", origin, `the quotation marks do not pair up. ${fix}`);
    } else if (header && i === first - 1) return false;
    else if (i < first || header?.every((name, column) => name === cells[column])) {
      problems.add("skipped-line", origin, `${quote(cells.join(" ").trim())} is a title or a repeated header.`);
    } else if (
      i === rows.length - 1 &&
      cells.every((cell) => TOTAL.test(cell)) &&
      cells.some((cell) => /^\p{L}/u.test(cell))
    ) {
      problems.add("skipped-line", origin, `${quote(cells.join(" ").trim())} is a row of totals.`);
    } else if (cells.length > width && cells.slice(width).some(Boolean)) {
      const fix = "Put a text that holds the delimiter in quotation marks, or name the right one with --delimiter.";
      problems.add("bad-row", origin, `the row has ${cells.length} cells, and the table ${width} columns. ${fix}`);
    } else return true;
    return false;
  });
}

/** CSV and TSV, as spreadsheets and scripts write them: a text and its classes in each row. */
export function readTable(file: TextFile, reading: Reading): Iterable<Draft> {
  const { path } = file;
  const all = readRows(file, reading.options);
  if (all.length === 0) return [];
  if (tagColumnOf(all) >= 0) return readTokenTable(path, all, reading);
  const layout = layoutOfTable(path, all, reading);
  const { header, width, text, label } = layout;
  const rows = dataRows(all, layout, reading);
  const column = (index: number): string[] => rows.map(({ cells }) => cells[index] ?? "");
  const nameOf = (index: number): string => `column ${header?.[index] ? quote(header[index]) : index + 1}`;
  reading.explain(`text in ${nameOf(text)}${label === undefined ? "" : `, class in ${nameOf(label)}`}`);

  const labels = classCells(label === undefined ? [] : column(label), reading);
  const group = columnIndex("group", reading.options, layout);
  const classes = new Set(labels.flat()).size;
  const id = Array.from({ length: group === undefined ? width : 0 }, (_, i) => i).find(
    (i) => i !== text && i !== label && namesDocuments(header?.[i], column(i), classes),
  );
  if (id !== undefined) reading.explain(`rows that share ${nameOf(id)} are one document`);
  return rows.map(({ cells, line }, i) => ({
    text: cells[text] ?? "",
    labels: labels[i],
    group: (group !== undefined && cells[group]) || undefined,
    document: id !== undefined && cells[id] ? `${path}#${cells[id]}` : undefined,
    origin: { file: path, line },
  }));
}
