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
  /** Whether the ratio is a cost, and so is better low. */
  readonly cost?: boolean;
  readonly must?: number;
  readonly aim?: number;
  measure(): Promise<Result>;
}

/** Adds the rate of each form that the peer was tried in. */
export const withForms = ({ ours, theirs, forms }: Rates, peer: string): Result => ({
  ours,
  theirs,
  note: `${peer} in tokens/s: ${forms.map(([form, rate]) => `${figure(rate)} ${form}`).join("; ")}.`,
});

function cellsOf(row: Comparison, { ours, theirs }: Result): string[] {
  const { title, against, unit, cost, must, aim } = row;
  const ratio = row.ratio === "speed-up" ? theirs / ours : ours / theirs;
  const shown = (value: number): string => (row.ratio === "share" ? `${figure(100 * value)}%` : `${figure(value)}x`);
  const reaches = (bar?: number): boolean => bar !== undefined && (cost ? ratio <= bar : ratio >= bar);
  const bars = [must, aim].map((bar) => (bar === undefined ? "" : `${cost ? "≤ " : ""}${shown(bar)}`));
  const reached = reaches(aim) ? "aim" : reaches(must) ? "must" : must === undefined ? "" : "**missed**";
  return [title, against, `${figure(ours)} ${unit}`, figure(theirs), shown(ratio), ...bars, reached];
}

export function ratioTable(measured: readonly (readonly [Comparison, Result])[]): string {
  const head = ["Measure", "Against", "Spanlet", "Other", "Ratio", "Must", "Aim", "Reached"];
  const notes = measured.flatMap(([{ name }, { note }]) => (note ? `- \`${name}\`: ${note}` : []));
  return [markdownTable([head, ...measured.map((pair) => cellsOf(...pair))], 2), notes.join("\n")].join("\n\n");
}
