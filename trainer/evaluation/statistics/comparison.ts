// Two models on the same texts: which texts and which labels tell them apart.

import { sort } from "d3-array";
import { SpanletError } from "../../../shared/errors.ts";
import type { Classifier, Tagger } from "../../../shared/model.ts";
import { type Assessment, errorsIn, partsOf } from "../scoring/evaluate.ts";
import { type Change, changesOf } from "./headlines.ts";
import { sampleOf } from "./sample.ts";

export interface LabelChange {
  readonly label: string;
  /** Its F1 with the baseline, and with the model. */
  readonly before: number;
  readonly after: number;
  readonly support: number;
}

export interface Comparison {
  /** Of the heads that both models have. */
  readonly before: Assessment;
  readonly after: Assessment;
  readonly changes: readonly Change[];
  /** The places of the texts that have fewer mistakes than before, and more. The largest differences come first. */
  readonly better: readonly number[];
  readonly worse: readonly number[];
  /** From the largest fall in F1 to the largest rise. */
  readonly labels: readonly LabelChange[];
  /** The labels that only the baseline can give, and those that only the model can. */
  readonly goneLabels: readonly string[];
  readonly newLabels: readonly string[];
}

/** A model and its results. */
export interface AssessedModel {
  readonly model: Tagger | Classifier;
  readonly assessment: Assessment;
}

/** A model's labels of both kinds. */
export const allLabelsOf = (model: Tagger | Classifier): readonly string[] =>
  model.task === "ner" ? [...model.labels, ...(model.classes ?? [])] : model.labels;

/** An assessment with only the heads that another has too. */
function narrowed(assessment: Assessment, other: Assessment): Assessment {
  const tasks = partsOf(other).map(({ task }) => task);
  const [first, second] = partsOf(assessment).filter(({ task }) => tasks.includes(task));
  if (first) return first.task === "ner" && !second ? { ...first, classes: undefined } : first;
  throw new SpanletError("One of the models finds entities and the other gives classes. Compare two of one kind.");
}

function labelChanges(before: Assessment, after: Assessment): LabelChange[] {
  const changes = partsOf(after).flatMap(({ scores }, head) => {
    const old = new Map(Object.entries(partsOf(before)[head].scores.labels));
    return Object.entries(scores.labels).map(
      ([label, { f1, support }]): LabelChange => ({ label, before: old.get(label)?.f1 ?? 0, after: f1, support }),
    );
  });
  return sort(changes, (one) => one.after - one.before);
}

export function compare(ours: AssessedModel, baseline: AssessedModel): Comparison {
  const [after, before] = [
    narrowed(ours.assessment, baseline.assessment),
    narrowed(baseline.assessment, ours.assessment),
  ];
  const mended = after.examples.map((_, text) => errorsIn(before, text) - errorsIn(after, text));
  const textsThat = (sign: number): number[] =>
    [...mended.keys()].filter((text) => sign * mended[text] > 0).sort((a, b) => sign * (mended[b] - mended[a]));
  const [now, earlier] = [ours, baseline].map(({ model }) => new Set(allLabelsOf(model)));
  return {
    before,
    after,
    changes: changesOf(sampleOf([after, before])),
    better: textsThat(1),
    worse: textsThat(-1),
    labels: labelChanges(before, after),
    goneLabels: [...earlier].filter((label) => !now.has(label)),
    newLabels: [...now].filter((label) => !earlier.has(label)),
  };
}
