// What `spanlet evaluate --json` prints.

import { type Assessment, partsOf } from "../scoring/evaluate.ts";
import type { Comparison } from "./comparison.ts";
import type { Evaluation } from "./findings.ts";
import type { Change, Headline } from "./headlines.ts";

const intervalsJson = (headlines: readonly Headline[]): object =>
  Object.fromEntries(headlines.map(({ key, low, high }) => [key, { low, high }]));

const changesJson = (changes: readonly Change[]): object =>
  Object.fromEntries(changes.map(({ key, name, ...figures }) => [key, figures]));

/** What a side gives for a text, or with `gold` what it should give. Spans are named by their text. */
function answerIn(assessment: Assessment, text: number, gold = false): { text?: string; label: string }[] {
  const example = assessment.examples[text];
  return partsOf(assessment)
    .reverse()
    .flatMap((part) =>
      part.task === "classify"
        ? (gold ? (example.labels ?? []) : part.predicted[text]).map((label) => ({ label }))
        : (gold ? (example.spans ?? []) : part.predicted[text]).map(({ start, end, label }) => ({
            text: example.text.slice(start, end),
            label,
          })),
    );
}

function comparisonJson({ before, after, changes, better, worse, labels, goneLabels, newLabels }: Comparison): object {
  const caseOf = (text: number): object => ({
    ...after.examples[text].origin,
    text: after.examples[text].text,
    expected: answerIn(after, text, true),
    before: answerIn(before, text),
    after: answerIn(after, text),
  });
  return {
    ...changesJson(changes),
    labels: Object.fromEntries(labels.map(({ label, ...one }) => [label, { ...one, change: one.after - one.before }])),
    goneLabels,
    newLabels,
    better: better.map(caseOf),
    worse: worse.map(caseOf),
  };
}

export function evaluationJson(evaluation: Evaluation): object {
  const { scores, headlines, resampled, thresholds, comparison, warnings } = evaluation;
  return {
    ...scores,
    ...("classes" in scores && { classes: { ...scores.classes, thresholds: thresholds[1] } }),
    intervals: intervalsJson(headlines),
    resampled,
    thresholds: thresholds[0],
    baseline: comparison && comparisonJson(comparison),
    warnings,
  };
}

/** For a reader or a summariser. */
export const meansJson = (headlines: readonly Headline[], examples: number, changes?: readonly Change[]): object => ({
  ...Object.fromEntries(headlines.map(({ key, value }) => [key, value])),
  examples,
  intervals: intervalsJson(headlines),
  baseline: changes && changesJson(changes),
});
