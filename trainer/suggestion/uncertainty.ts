// What a model is unsure of in a text, and what a label for the text would cost.

import { max } from "d3-array";
import type { Classification, ScoredLabel, Tagging } from "../../shared/model.ts";
import { tokenize } from "../../shared/text/tokenizer.ts";

export interface Uncertainty {
  /** From 0 to 1 for each subject: a word, or a pair of classes. Labelling one text settles much of it in others too. */
  readonly subjects: ReadonlyMap<string, number>;
  readonly tokens: number;
}

/** Less than this counts as none, which keeps a large pool small in memory. */
const FLOOR = 0.002;

/** How close the two likeliest classes are; or with several labels to a text, how close any is to an even chance. */
function classUncertainty([first, ...others]: readonly ScoredLabel[], multiLabel: boolean): number {
  if (multiLabel) return max([first, ...others], ({ score }) => 1 - Math.abs(2 * score - 1)) ?? 0;
  return 1 - first.score + (others[0]?.score ?? 0);
}

/** `answer` has `details`, and offsets in UTF-16. */
export function uncertaintyOf(text: string, answer: Partial<Tagging & Classification>): Uncertainty {
  const subjects = new Map<string, number>();
  const add = (subject: string, uncertainty: number): void => {
    if (uncertainty > Math.max(FLOOR, subjects.get(subject) ?? 0)) subjects.set(subject, uncertainty);
  };
  const wordAt = (start: number, end: number): string => text.slice(start, end).toLowerCase();
  const { starts, ends } = tokenize(text);
  const { labels = [], selected, tokenScores = [], tokenOffsets = [] } = answer;
  if (labels.length > 0) {
    const uncertainty = classUncertainty(labels, selected !== undefined);
    const pair = labels.slice(0, 2).map(({ label }) => label);
    add(JSON.stringify(pair.sort()), uncertainty / 2);
    for (const [i, start] of starts.entries()) add(wordAt(start, ends[i]), uncertainty / starts.length);
  }
  for (const [i, score] of tokenScores.entries()) add(wordAt(...tokenOffsets[i]), 1 - score);
  return { subjects, tokens: starts.length };
}
