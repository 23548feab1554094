import { Counts, ratio, type Scores } from "./counts.ts";
import type { Assessment } from "./evaluate.ts";
import { countSpans } from "./spans.ts";

/** The scores of the answers that a `min_score` keeps. */
export interface ThresholdScores extends Scores {
  readonly threshold: number;
  /** The fraction of the texts that get a class, or of the predicted entities that are kept. */
  readonly coverage: number;
  /** If some texts are out of scope: the fraction of them that get no class. */
  readonly outOfScopeRecall?: number;
}

const THRESHOLDS = [0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99];

function scoresAt(assessment: Assessment, threshold: number): Omit<ThresholdScores, "threshold"> {
  const counts = new Counts();
  if (assessment.task === "ner") {
    const { examples, predicted } = assessment;
    const kept = predicted.map((entities) => entities.filter(({ score }) => score >= threshold));
    for (const [i, { spans = [] }] of examples.entries()) countSpans(spans, kept[i], counts);
    const { labels, ...scores } = counts.scores();
    return { ...scores, coverage: ratio(kept.flat().length, predicted.flat().length) };
  }
  const { examples, predicted, verdicts } = assessment;
  const kept = predicted.map((classes, i) => classes.filter((_, rank) => verdicts[i].scores[rank] >= threshold));
  // A class for a text that is out of scope lowers precision, but there was nothing to recall.
  for (const [i, { labels = [] }] of examples.entries()) {
    counts.compare(verdicts[i].outOfScope ? [] : labels, kept[i], String, String);
  }
  const { labels, ...scores } = counts.scores();
  const coverageOf = (texts: readonly string[][]): number =>
    ratio(texts.filter((one) => one.length > 0).length, texts.length);
  const outside = kept.filter((_, i) => verdicts[i].outOfScope);
  return {
    ...scores,
    coverage: coverageOf(kept),
    ...(outside.length > 0 && { outOfScopeRecall: 1 - coverageOf(outside) }),
  };
}

/** For one head. */
export const thresholdsOf = (assessment: Assessment): ThresholdScores[] =>
  THRESHOLDS.map((threshold) => ({ threshold, ...scoresAt(assessment, threshold) }));
