import type { Perplexity } from "../../../shared/model.ts";
import { percent, table, whole } from "../../system/terminal.ts";
import type { Scores } from "../scoring/counts.ts";
import { type Assessment, partsOf } from "../scoring/evaluate.ts";
import type { AnswerScores, SummaryScores } from "../scoring/texts.ts";

const cellsOf = ({ precision, recall, f1 }: Scores): string[] => [precision, recall, f1].map((share) => percent(share));

/** The figures that sum a model up, the main one first. */
export function headlines({ task, scores }: Assessment): [string, string][] {
  const named =
    task === "ner"
      ? { F1: scores.f1, Precision: scores.precision, Recall: scores.recall, "Token F1": scores.tokenLevel.f1 }
      : { Accuracy: scores.accuracy, "Weighted F1": scores.f1, "Macro F1": scores.macroF1, "Micro F1": scores.microF1 };
  return Object.entries(named).map(([name, share]) => [name, percent(share)]);
}

/** Tables of scores, each with its heading row: by label, and by BSNLP's measures if they apply. */
export const scoreTables = (assessment: Assessment): string[][][] =>
  partsOf(assessment).flatMap((part, i) => tablesOf(part, i === 0 ? "Label" : "Class"));

function tablesOf({ task, scores }: Assessment, heading: string): string[][][] {
  const labels = Object.entries(scores.labels).sort(([, a], [, b]) => b.support - a.support);
  const columns = ["Precision", "Recall", "F1"];
  const byLabel = [
    [heading, ...columns, "Support"],
    ...labels.map(([label, one]) => [label, ...cellsOf(one), whole(one.support)]),
  ];
  if (task !== "ner" || !scores.bsnlp) return [byLabel];
  const { strict, relaxedExact, relaxedPartial } = scores.bsnlp;
  const measures = { Strict: strict, "Relaxed, exact": relaxedExact, "Relaxed, partial": relaxedPartial };
  return [byLabel, [["BSNLP", ...columns], ...Object.entries(measures).map(([name, one]) => [name, ...cellsOf(one)])]];
}

/** All that `spanlet evaluate` prints. */
export function describeScores(assessment: Assessment): string {
  const summary = headlines(assessment).map((figure) => figure.join(" "));
  return [...scoreTables(assessment).map((rows) => table(rows).join("\n")), summary.join("   ")].join("\n\n");
}

export const describePerplexity = ({ perplexity, tokens, unknown }: Perplexity, masked = false): string =>
  `${masked ? "Pseudo-perplexity" : "Perplexity"} ${perplexity.toFixed(2)}   Tokens ${whole(tokens)}   Outside the vocabulary ${percent(unknown)}%`;

export function describeMeans(scores: AnswerScores | SummaryScores): string {
  const named =
    "f1" in scores
      ? { "Exact match": scores.exactMatch, F1: scores.f1 }
      : { "ROUGE-1": scores.rouge1, "ROUGE-2": scores.rouge2, "ROUGE-L": scores.rougeL };
  const figures = Object.entries(named).map(([name, share]) => `${name} ${percent(share)}`);
  return [...figures, `Examples ${whole(scores.examples)}`].join("   ");
}
