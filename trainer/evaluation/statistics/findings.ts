// All that `evaluate` finds out about a tagger or a classifier.

import { SpanletError } from "../../../shared/errors.ts";
import { asClassifier } from "../../../shared/heads/classes/answers.ts";
import type { Classifier, Tagger } from "../../../shared/model.ts";
import { type Example, labelsOf } from "../../data/example.ts";
import { quote } from "../../data/problems.ts";
import { suitedTo, withBothLabels } from "../../data/task.ts";
import { type Assessment, type AssessOptions, assess, partsOf } from "../scoring/evaluate.ts";
import { type ThresholdScores, thresholdsOf } from "../scoring/thresholds.ts";
import { type AssessedModel, allLabelsOf, type Comparison, compare } from "./comparison.ts";
import { type Headline, headlinesOf } from "./headlines.ts";
import { type Sample, sampleOf } from "./sample.ts";

export interface EvaluateOptions extends Pick<AssessOptions, "plainText" | "abstain"> {
  /** A model to compare with on the same examples. */
  readonly baseline?: Tagger | Classifier;
}

export interface Findings {
  readonly headlines: readonly Headline[];
  /** What was resampled for the intervals. */
  readonly resampled: { readonly unit: Sample["unit"]; readonly count: number };
  /** For each head: the entities', and then the classes'. */
  readonly thresholds: readonly (readonly ThresholdScores[])[];
  readonly comparison?: Comparison;
  /** Why the scores may mislead. */
  readonly warnings: readonly string[];
}

export type Evaluation = Assessment & Findings;

const SHOWN_LABELS = 12;

export const someOf = (labels: readonly string[]): string =>
  labels.slice(0, SHOWN_LABELS).map(quote).join(", ") + (labels.length > SHOWN_LABELS ? ", …" : "");

/** A model with both heads is scored on whichever kinds of label the data has. */
async function assessModel(
  model: Tagger | Classifier,
  all: readonly Example[],
  options: AssessOptions,
): Promise<AssessedModel> {
  const scored = all.some(({ spans }) => spans) ? model : (asClassifier(model) ?? model);
  const examples = suitedTo(
    scored.task,
    all,
    "classes" in scored && scored.classes !== undefined && withBothLabels(all),
  );
  return { model, assessment: await assess(scored, examples, { ...options, redaction: true }) };
}

/** A score that is low only because the model and the data disagree on what to label would mislead. */
function warningsOf({ model, assessment }: AssessedModel): string[] {
  const classes = partsOf(assessment).find((part) => part.task === "classify");
  const counted = assessment.examples.map((one, i) => (classes?.verdicts[i].outOfScope ? { ...one, labels: [] } : one));
  const known = new Set(allLabelsOf(model));
  const unknown = [...new Set(counted.flatMap(labelsOf))].filter((label) => !known.has(label));
  const outside = classes?.verdicts.filter(({ outOfScope }) => outOfScope).length;
  const mayAbstain = model.canAbstain && classes && classes.scores.refused === undefined;
  const renaming = "Rename or drop labels with --map-label OLD=NEW.";
  const warnings = [
    unknown.length > 0 &&
      `the model never gives ${someOf(unknown)}, so all of those count as missed. It gives ${someOf([...known])}. ` +
        `${renaming}${mayAbstain ? " If such a class marks texts that are out of scope, add --abstain." : ""}`,
    model.task === "ner" &&
      model.classes &&
      !classes &&
      "only the entities are scored, since some or all of the texts have no class.",
    outside === assessment.examples.length &&
      `the model has none of the data's classes, so every text counts as out of scope. It gives ${someOf([...known])}.`,
    model.task === "ner" &&
      !model.nested &&
      "innerRecall" in assessment.scores &&
      "the data has entities inside entities, and the model gives only one of each such pair. The others count as missed.",
  ];
  return warnings.filter((warning) => typeof warning === "string");
}

/** Scores a model with intervals and by threshold, and compares it with a baseline. */
export async function evaluate(
  model: Tagger | Classifier,
  examples: readonly Example[],
  { baseline, ...given }: EvaluateOptions = {},
): Promise<Evaluation> {
  if (given.abstain && baseline && !baseline.canAbstain) {
    throw new SpanletError("The baseline cannot abstain. Compare the two without abstaining, or train it again.");
  }
  // A class that either model has is in scope for both, so that losing one cannot pass for abstaining well.
  const scope = [model, baseline].flatMap((one) => (one && asClassifier(one)?.labels) ?? []);
  const ours = await assessModel(model, examples, { ...given, scope });
  const { assessment } = ours;
  const sample = sampleOf([assessment]);
  return {
    ...assessment,
    headlines: headlinesOf(sample),
    resampled: { unit: sample.unit, count: sample.sides[0].length },
    thresholds: partsOf(assessment).map(thresholdsOf),
    comparison: baseline && compare(ours, await assessModel(baseline, examples, { ...given, scope })),
    warnings: warningsOf(ours),
  };
}
