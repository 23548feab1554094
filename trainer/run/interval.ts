import type { Assessment } from "../evaluation/scoring/evaluate.ts";
import { headlinesOf } from "../evaluation/statistics/headlines.ts";
import { sampleOf } from "../evaluation/statistics/sample.ts";

/** The 95% interval of an F1, as `evaluate` gives it. */
export function intervalOf(assessment: Assessment): [low: number, high: number] {
  const sample = sampleOf([assessment]);
  const [{ low, high }] = headlinesOf({ ...sample, measures: sample.measures.filter(({ key }) => key === "f1") });
  return [low, high];
}
