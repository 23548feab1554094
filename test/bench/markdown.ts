/** Three significant digits, or two below 10. */
export const figure = (value: number): string =>
  value.toLocaleString("en", { maximumSignificantDigits: value < 10 ? 2 : 3 });

/** A table with its columns lined up. The first `left` hold words, and the rest numbers. */
export function markdownTable([head, ...body]: readonly (readonly string[])[], left: number): string {
  const widths = head.map((title, column) => Math.max(3, title.length, ...body.map((row) => row[column].length)));
  const rule = widths.map((width, column) => (column < left ? "-" : ":").padStart(width, "-"));
  const padded = (cell: string, column: number): string =>
    column < left ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return [head, rule, ...body].map((row) => `| ${row.map(padded).join(" | ")} |`).join("\n");
}
