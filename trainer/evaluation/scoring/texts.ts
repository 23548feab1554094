// Scores of answers and summaries. Each text counts by the best of its references, and the scores are means over texts.

import { max } from "d3-array";
import * as rouge from "js-rouge";

type References = readonly (readonly string[])[];
type Measure = (written: string, reference: string) => number;

/** As SQuAD's own script: in lower case, and without ASCII punctuation or English articles. */
const answerWords = (text: string): string[] =>
  text
    .toLowerCase()
    .replace(/[!-/:-@[-`{-~]/g, "")
    .replace(/(?<![\p{L}\p{N}])(a|an|the)(?![\p{L}\p{N}])/gu, " ")
    .match(/\S+/g) ?? [];

/** As Python's rouge-score, but letters outside ASCII count too, and each Chinese character is a word. */
const summaryWords = (text: string): string[] =>
  text.toLowerCase().match(/\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{M}\p{N}])+/gu) ?? [];

/** The words are cut already, and a text is one sequence of them, whatever its sentences. */
const AS_CUT = { tokenizer: (text: string) => text.split(" "), segmenter: (text: string) => [text] };

/** The F1 of the runs of `size` words that two texts share, or of their longest common subsequence. */
function overlap(a: readonly string[], b: readonly string[], size: number | "longest"): number {
  if (Math.min(a.length, b.length) < (size === "longest" ? 1 : size)) return 0;
  const [left, right] = [a.join(" "), b.join(" ")];
  return size === "longest" ? rouge.l(left, right, AS_CUT) : rouge.n(left, right, { ...AS_CUT, n: size });
}

const exactMatch: Measure = (a, b) => Number(answerWords(a).join(" ") === answerWords(b).join(" "));

const rougeBy =
  (size: number | "longest"): Measure =>
  (a, b) =>
    overlap(summaryWords(a), summaryWords(b), size);

/** By their keys in JSON. */
const MEASURES: Record<"qa" | "summarize", Record<string, { name: string; of: Measure }>> = {
  qa: {
    exactMatch: { name: "Exact match", of: exactMatch },
    f1: { name: "F1", of: (a, b) => exactMatch(a, b) || overlap(answerWords(a), answerWords(b), 1) },
  },
  summarize: {
    rouge1: { name: "ROUGE-1", of: rougeBy(1) },
    rouge2: { name: "ROUGE-2", of: rougeBy(2) },
    rougeL: { name: "ROUGE-L", of: rougeBy("longest") },
  },
};

export interface TextScores {
  readonly measures: readonly { readonly key: string; readonly name: string }[];
  /** For each text, its value by each measure. */
  readonly values: readonly number[][];
}

/** A question with no references has no answer, so only an empty one is right. */
export function scoreTexts(
  task: keyof typeof MEASURES,
  written: readonly string[],
  references: References,
): TextScores {
  const measures = Object.entries(MEASURES[task]).map(([key, measure]) => ({ key, ...measure }));
  const values = written.map((text, i) =>
    measures.map(({ of }) => max(references[i], (reference) => of(text, reference)) ?? of(text, "")),
  );
  return { measures, values };
}
