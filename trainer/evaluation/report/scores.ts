// The tables of scores, as rows of text for the terminal and the pages alike. The first row of each is its headings.

import { sort } from "d3-array";
import { percent, whole } from "../../system/terminal.ts";
import type { LabelScores, Scores } from "../scoring/counts.ts";
import { type Assessment, partsOf } from "../scoring/evaluate.ts";
import type { ThresholdScores } from "../scoring/thresholds.ts";
import type { LabelChange } from "../statistics/comparison.ts";
import { type Change, type Headline, isCost } from "../statistics/headlines.ts";
import type { Interval } from "../statistics/resampling.ts";

export type Table = string[][];

const COLUMNS = ["Precision", "Recall", "F1"];
const SIGNIFICANT = 0.05;

const cellsOf = ({ precision, recall, f1 }: Scores): string[] => [precision, recall, f1].map((share) => percent(share));
const signed = (change: number): string => (change > 0 ? "+" : "") + percent(change);

export const rangeOf = ({ low, high }: Interval, write = (end: number): string => percent(end)): string =>
  `${write(low)} to ${write(high)}`;

/** The labels of one head that the data has and the model gets wrong at times, from the lowest F1 up. */
export function weakestLabels({ scores }: Assessment): [string, LabelScores][] {
  const present = Object.entries(scores.labels).filter(([, { support }]) => support > 0);
  return sort(
    present.length > 1 ? present.filter(([, { f1 }]) => f1 < 1) : [],
    ([, { f1 }]) => f1,
    ([, { support }]) => -support,
  );
}

/** For one head. */
export function labelTable({ task, scores }: Assessment, heading = "Label"): Table {
  const visible = task === "ner" && scores.redaction && new Map(Object.entries(scores.redaction.labels));
  const rows = sort(Object.entries(scores.labels), ([, { support }]) => -support).map(([label, one]) => [
    label,
    ...cellsOf(one),
    whole(one.support),
    ...(visible ? [percent(visible.get(label)?.visible ?? 0)] : []),
  ]);
  return [[heading, ...COLUMNS, "Support", ...(visible ? ["Left visible"] : [])], ...rows];
}

export function bsnlpTable({ task, scores }: Assessment): Table | undefined {
  if (task !== "ner" || !scores.bsnlp) return undefined;
  const { strict, relaxedExact, relaxedPartial } = scores.bsnlp;
  const measures = { Strict: strict, "Relaxed, exact": relaxedExact, "Relaxed, partial": relaxedPartial };
  return [["BSNLP", ...COLUMNS], ...Object.entries(measures).map(([name, one]) => [name, ...cellsOf(one)])];
}

/** By label, by class if there are both heads, and by BSNLP's measures if they apply. */
export function scoreTables(assessment: Assessment): Table[] {
  const [first, classes] = partsOf(assessment);
  return [labelTable(first), classes && labelTable(classes, "Class"), bsnlpTable(first)].filter(
    (one) => one !== undefined,
  );
}

export const intervalTable = (headlines: readonly Headline[]): Table => [
  ["Score", "Value", "95% interval"],
  ...headlines.map((one) => [one.name, percent(one.value), rangeOf(one)]),
];

export function thresholdTable(rows: readonly ThresholdScores[], heading = "Threshold"): Table {
  const scoped = rows[0].outOfScopeRecall !== undefined;
  return [
    [heading, ...COLUMNS, "Coverage", ...(scoped ? ["Out-of-scope recall"] : [])],
    ...rows.map(({ threshold, coverage, outOfScopeRecall = 0, ...scores }) => [
      threshold.toFixed(2),
      ...cellsOf(scores),
      percent(coverage),
      ...(scoped ? [percent(outOfScopeRecall)] : []),
    ]),
  ];
}

function verdictOn({ key, change, p }: Change): string {
  if (change === 0) return "same";
  if (p >= SIGNIFICANT) return "may be chance";
  return change > 0 === isCost(key) ? "worse" : "better";
}

export const changeTable = (changes: readonly Change[]): Table => [
  ["Score", "Baseline", "Model", "Change", "95% interval", "p", "Verdict"],
  ...changes.map((one) => [
    one.name,
    percent(one.before),
    percent(one.after),
    signed(one.change),
    rangeOf(one, signed),
    one.p < 0.001 ? "<0.001" : one.p.toFixed(3),
    verdictOn(one),
  ]),
];

export const labelChangeTable = (labels: readonly LabelChange[]): Table => [
  ["Label", "Baseline F1", "Model F1", "Change", "Support"],
  ...labels.map(({ label, before, after, support }) => [
    label,
    percent(before),
    percent(after),
    signed(after - before),
    whole(support),
  ]),
];
