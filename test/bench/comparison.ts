import { figure, markdownTable } from "./markdown.ts";
import type { Rates } from "./race.ts";

export interface Result {
  readonly ours: number;
  readonly theirs: number;
  /** What else the run showed, as a sentence or two. */
  readonly note?: string;
}

/** A row of the table of ratios. */
export interface Comparison {
  readonly name: string;
  readonly title: string;
  readonly against: string;
  readonly unit: string;
  /** The ratio is Spanlet's figure over the other, unless it is a speed-up that is worked out from two times. */
  readonly ratio: "times" | "share" | "speed-up";
  measure(): Promise<Result>;
}

/** Adds the rate of each form that the peer was tried in. */
export const withForms = ({ ours, theirs, forms }: Rates, peer: string): Result => ({
  ours,
  theirs,
  note: `${peer} in tokens/s: ${forms.map(([form, rate]) => `${figure(rate)} ${form}`).join("; ")}.`,
});

function cellsOf(row: Comparison, { ours, theirs }: Result): string[] {
  const ratio = row.ratio === "speed-up" ? theirs / ours : ours / theirs;
  const shown = row.ratio === "share" ? `${figure(100 * ratio)}%` : `${figure(ratio)}x`;
  const kind = row.ratio === "speed-up" ? " as fast" : "";
  return [`\`${row.name}\``, row.title, row.against, `${figure(ours)} ${row.unit}`, figure(theirs), shown + kind];
}

export function ratioTable(measured: readonly (readonly [Comparison, Result])[]): string {
  const head = ["Row", "Measure", "Against", "Spanlet", "Other", "Ratio"];
  const notes = measured.flatMap(([{ name }, { note }]) => (note ? `- \`${name}\`: ${note}` : []));
  return [markdownTable([head, ...measured.map((pair) => cellsOf(...pair))], 3), notes.join("\n")].join("\n\n");
}

export const RATE = { unit: "tokens/s", ratio: "times" } as const;
