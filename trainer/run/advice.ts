// What to do next with a model that had little data: which labels are weak, and whether more data still helps.

import { sort } from "d3-array";
import { type Dataset, isSmall } from "../corpus/dataset.ts";
import { labelsOf } from "../data/example.ts";
import { argument, quote } from "../data/problems.ts";
import { weakestLabels } from "../evaluation/report/scores.ts";
import { type Assessment, partsOf } from "../evaluation/scoring/evaluate.ts";
import { type Change, changesOf } from "../evaluation/statistics/headlines.ts";
import { sampleOf } from "../evaluation/statistics/sample.ts";
import { percent, whole } from "../system/terminal.ts";
import type { Start } from "./base.ts";
import { type Estimate, estimate } from "./estimate.ts";
import { withTrials } from "./folds.ts";
import type { OpenRun } from "./supervise.ts";

const WEAKEST = 3;
/** A second fold is trained on half of its data too, unless the first holds out this many texts. */
const ENOUGH_HELD_OUT = 150;
/** With fewer texts than this, half of them teach nothing. */
const FEWEST_TEXTS = 12;
/** A gain from twice the data that is surely below this is not worth the labelling. */
const SMALL_GAIN = 0.02;

/** Every other text of each label. */
function halved(dataset: Dataset): Dataset {
  const ordered = sort(dataset.train, (example) => labelsOf(example).at(-1) ?? "");
  return { ...dataset, train: ordered.filter((_, i) => i % 2 === 0) };
}

/** The results for the first texts alone. Its `scores` are still those of all. */
function firstTexts<Part extends Assessment>(part: Part, count: number): Part {
  const [examples, predicted] = [part.examples.slice(0, count), part.predicted.slice(0, count)];
  if (part.task === "classify") return { ...part, examples, predicted, verdicts: part.verdicts.slice(0, count) };
  return { ...part, examples, predicted, classes: part.classes && firstTexts(part.classes, count) };
}

/** How the main score rose from half of the training data to all of it, on the same held-out texts. */
async function gainFromHalf(
  opened: OpenRun,
  start: Start,
  datasets: readonly Dataset[],
  all: Assessment,
): Promise<Change | undefined> {
  const [{ train, dev }] = datasets;
  if (train.length < FEWEST_TEXTS) return undefined;
  const halves = datasets.slice(0, dev.length < ENOUGH_HELD_OUT ? 2 : 1).map(halved);
  const { assessment: half } = (await withTrials(opened, start, halves, estimate)).int8;
  if (!half) return undefined;
  const sample = sampleOf([firstTexts(all, half.examples.length), half]);
  return changesOf({ ...sample, measures: sample.measures.slice(0, 1) })[0];
}

/** `model` is the file's path. */
export function describeAdvice(assessment: Assessment, gain: Change | undefined, model: string): string {
  const weakest = sort(partsOf(assessment).flatMap(weakestLabels), ([, { f1 }]) => f1)
    .slice(0, WEAKEST)
    .map(([label, { f1, support }]) => `${quote(label)} (F1 ${percent(f1, 0)} on ${whole(support)})`);
  const labels =
    weakest.length > 0
      ? `the weakest ${weakest.length > 1 ? "labels are" : "label is"} ${weakest.join(", ")}. `
      : "no label stands out as weak. ";
  const suggest = `"spanlet suggest ${argument(model)} POOL" picks the texts to label.`;
  if (gain && gain.low > 0) {
    return `next: ${labels}More data still helps: ${gain.name.replace("Accuracy", "accuracy")} is ${percent(gain.change, 1)} points higher than with half of it. ${suggest}`;
  }
  if (gain && gain.high < SMALL_GAIN) {
    return `next: ${labels}More data of this kind helps little, since half of it scores about as well. Check that the labels are consistent, and add texts of new kinds.`;
  }
  return `next: ${labels}Too few texts were held out to tell how much more data would help. ${suggest}`;
}

/**
 * `held` is the estimate from `datasets`: the folds, or the one dataset with its dev part. It gives nothing unless the
 * data is small and the run wants advice, since that takes a further short run.
 */
export async function adviceOn(
  opened: OpenRun,
  start: Start,
  datasets: readonly Dataset[],
  held: Estimate,
): Promise<string | undefined> {
  const { assessment } = held.int8;
  const [{ train, teacher }] = datasets;
  // A transformer would have to read the texts again.
  const isCostly = opened.settings.transformer ?? opened.earlier?.manifest.embedder.transformer;
  if (!opened.advise || !assessment || !isSmall(train) || teacher || isCostly) return undefined;
  return describeAdvice(assessment, await gainFromHalf(opened, start, datasets, assessment), opened.settings.out);
}
