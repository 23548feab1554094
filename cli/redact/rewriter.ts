import { type Mapping, Restorer } from "../../shared/redaction/restore.ts";
import type { Selector } from "../../shared/rules/select.ts";

/** A row of a table. `names` are those of its columns, if they are known. */
export interface Row {
  readonly cells: readonly string[];
  readonly names: readonly string[];
}

/** What is done to a file's texts: hiding their values, or putting them back. */
export interface Rewriter {
  texts(texts: readonly string[]): Promise<string[]>;
  rows(rows: readonly Row[]): Promise<string[][]>;
}

export function restorer(mapping: Mapping): Rewriter {
  const one = new Restorer(mapping);
  const restored = (texts: readonly string[]): string[] => texts.map((text) => one.push(text) + one.flush());
  return { texts: async (texts) => restored(texts), rows: async (rows) => rows.map(({ cells }) => restored(cells)) };
}

/** A row as a form with a line for each cell, so that the model sees each column's name. */
function formOf({ cells, names }: Row): { text: string; starts: number[] } {
  let text = "";
  const starts = cells.map((cell, column) => {
    text += `${names[column] && cell ? `${names[column]}: ` : ""}${cell}\n`;
    return text.length - cell.length - 1;
  });
  return { text, starts };
}

export function redactor(selector: Selector): Rewriter {
  return {
    texts: async (texts) => selector.redacted(texts, await selector.hidden(texts)),
    async rows(rows) {
      const forms = rows.map(formOf);
      const hidden = await selector.hidden(forms.map(({ text }) => text));
      return rows.map(({ cells }, row) => {
        const spans = hidden[row];
        let first = 0;
        const inCells = forms[row].starts.map((from, column) => {
          const to = from + cells[column].length;
          while (first < spans.length && spans[first].end <= from) first++;
          let after = first;
          while (to > from && after < spans.length && spans[after].start < to) after++;
          return spans
            .slice(first, after)
            .map((span) => ({ ...span, start: Math.max(span.start, from) - from, end: Math.min(span.end, to) - from }));
        });
        return selector.redacted(cells, inCells);
      });
    },
  };
}
