// What `spanlet evaluate` prints.

import type { Perplexity } from "../../../shared/model.ts";
import { place, quote } from "../../data/problems.ts";
import { counted, percent, printable, table, whole } from "../../system/terminal.ts";
import type { Comparison } from "../statistics/comparison.ts";
import { type Evaluation, someOf } from "../statistics/findings.ts";
import type { Change, Headline } from "../statistics/headlines.ts";
import type { CheckedRequirement } from "../statistics/requirements.ts";
import { changeTable, intervalTable, labelChangeTable, scoreTables, type Table, thresholdTable } from "./scores.ts";

/** How many texts and labels of a comparison are shown. The report and the JSON have them all. */
const SHOWN = 5;

const drawn = (rows: Table): string => table(rows).join("\n");
const inLine = (headlines: readonly Headline[]): string[] =>
  headlines.map(({ name, value }) => `${name} ${percent(value)}`);

function describeComparison({ after, changes, better, worse, labels, goneLabels, newLabels }: Comparison): string[] {
  const listed = (texts: readonly number[], how: string): string =>
    [
      `${counted(texts.length, "text")} got ${how}${texts.length > SHOWN ? ", among them" : ""}${texts.length > 0 ? ":" : "."}`,
      ...texts
        .slice(0, SHOWN)
        .map((text) => `  ${place(after.examples[text].origin)}  ${quote(after.examples[text].text)}`),
    ].join("\n");
  const fallen = labels.filter((one) => one.after < one.before).slice(0, SHOWN);
  return [
    drawn(changeTable(changes)),
    fallen.length > 0 && `The labels that lost the most:\n${drawn(labelChangeTable(fallen))}`,
    `${listed(better, "better")}\n${listed(worse, "worse")}`,
    goneLabels.length > 0 && `Gone: the baseline gives ${someOf(goneLabels)}, and the model does not.`,
    newLabels.length > 0 && `New: the model gives ${someOf(newLabels)}, and the baseline does not.`,
  ].filter((part) => typeof part === "string");
}

export function describeEvaluation(evaluation: Evaluation): string {
  const { headlines, thresholds, resampled, comparison } = evaluation;
  const headings = thresholds.length > 1 ? ["Entity threshold", "Class threshold"] : [];
  const documents =
    resampled.unit === "document"
      ? `\nThe intervals treat each of ${counted(resampled.count, "document")} as one observation.`
      : "";
  return [
    ...scoreTables(evaluation).map(drawn),
    ...thresholds.map((rows, head) => drawn(thresholdTable(rows, headings[head]))),
    drawn(intervalTable(headlines)) + documents,
    ...(comparison ? describeComparison(comparison) : []),
    inLine(headlines.filter(({ key }) => !/^(redaction|classes)\./.test(key))).join("   "),
  ].join("\n\n");
}

export const describePerplexity = ({ perplexity, tokens, unknown }: Perplexity, masked = false): string =>
  `${masked ? "Pseudo-perplexity" : "Perplexity"} ${perplexity.toFixed(2)}   Tokens ${whole(tokens)}   Outside the vocabulary ${percent(unknown)}%`;

/** For a reader or a summariser. */
export const describeMeans = (headlines: readonly Headline[], examples: number, changes?: readonly Change[]): string =>
  [
    drawn(intervalTable(headlines)),
    ...(changes ? [drawn(changeTable(changes))] : []),
    [...inLine(headlines), `Examples ${whole(examples)}`].join("   "),
  ].join("\n\n");

/** With enough digits that a value which fails never looks equal to its bound. */
export function describeRequirement({ key, relation, bound, value, met }: CheckedRequirement): string {
  const short = Number(value.toFixed(4));
  const shown = !met && short === bound ? value : short;
  return `${printable(key)} is ${shown}, and must be ${relation === ">=" ? "at least" : "at most"} ${bound}.`;
}
