// Calibrates and scores trained networks on the data that they have not seen: one on its dev data, or each of the folds.

import { group } from "d3-array";
import { ADDED_WORD_KEYS } from "../../shared/encoder/transformer.ts";
import type { ModelParts } from "../../shared/file/manifest.ts";
import { readModelFile } from "../../shared/file/model-file.ts";
import { createModel, runtimeOf } from "../../shared/file/runtime.ts";
import type { Head } from "../../shared/heads/index.ts";
import type { TokenRows } from "../../shared/heads/kind.ts";
import type { FileModel, Input } from "../../shared/model.ts";
import type { Example } from "../data/example.ts";
import { type Assessment, assess } from "../evaluation/scoring/evaluate.ts";
import { inputOf } from "../evaluation/scoring/results.ts";
import { exportModel } from "../export/export.ts";
import { modelOf } from "../loading/open-model.ts";
import { withWeights } from "../model/quantise.ts";
import type { Weights } from "../model/weights.ts";
import { ContextCache, rowsOfBert } from "../transformers/context.ts";
import { headsOf } from "../transformers/tuned-file.ts";
import { type Scores, shortfall } from "./history.ts";
import type { Prepared } from "./prepare.ts";
import { isDamaged } from "./quantisation-guard.ts";
import type { Trained } from "./supervise.ts";

export interface Trial extends Trained {
  readonly run: Prepared;
}

export interface Measured {
  /** The overall figures. */
  readonly scores: Scores;
  /** The details, for a model with labels. */
  readonly assessment?: Assessment;
}

/** By the place of the head. One that needs no calibration has none. */
type Calibrated = readonly (Head | undefined)[];

export interface Estimate {
  /** The examples that it rests on. */
  readonly examples: readonly Example[];
  readonly calibrated: Calibrated;
  readonly float: Scores;
  readonly int8: Measured;
  /** The points that quantising lost, if they are over `--max-drop` and more than noise. */
  readonly damage?: number;
}

export async function measure(model: FileModel, dev: readonly Example[]): Promise<Measured> {
  if (model.task === "lm")
    return { scores: { perplexity: (await model.perplexity(dev.map(({ text }) => text))).perplexity } };
  const assessment = await assess(model, dev);
  return {
    assessment,
    scores: Object.fromEntries(Object.entries(assessment.scores).filter(([, value]) => typeof value === "number")),
  };
}

const withHeads = ({ manifest, tensors }: ModelParts, heads: Calibrated): ModelParts => ({
  manifest: { ...manifest, heads: manifest.heads.map((head, i) => heads[i] ?? head) },
  tensors,
});

/** The model of a float network, whose weights these are. */
export const floatModel = (
  { run, weights, network }: Trial,
  context = run.encoder?.rowsOn(network) ?? run.context?.rows,
  heads: Calibrated = [],
): FileModel => createModel(withWeights(withHeads(run.parts, heads), weights, "float"), network, context);

/** The transformer's states as a served model will get them. Each text is read once, however often it is scored. */
async function servedContext({ run: { encoder, context }, weights }: Trial): Promise<TokenRows | undefined> {
  if (!encoder) return context?.rows;
  const { source } = encoder.tunable;
  return new ContextCache({ source, rows: await rowsOfBert(source.name, encoder.withWeights(weights)) }).rows;
}

/** What a run's file holds. */
export function int8Parts(
  { parts, objectives, encoder }: Prepared,
  weights: Weights,
  heads: Calibrated = [],
): ModelParts {
  // A fine-tuned transformer stays in float, and no part of it is a parameter any more.
  const { [ADDED_WORD_KEYS]: _, ...tensors } = { ...parts.tensors, ...encoder?.withWeights(weights).tensors };
  const calibrated = withHeads({ manifest: { ...parts.manifest, tuning: undefined }, tensors }, heads);
  const simplified = calibrated.manifest.heads.map((head, i) => objectives[i].simplify?.(head, weights));
  const all = Object.assign({ ...weights }, ...simplified.map((one) => one?.weights));
  return withWeights(
    withHeads(
      calibrated,
      simplified.map((one) => one?.head),
    ),
    all,
    "int8",
  );
}

const devOf = ({ run }: Trial): readonly Example[] => run.design.dataset.dev;

/** One model, which has each held-out text answered by the model of the trial that held it out. */
function pooled(models: readonly FileModel[], trials: readonly Trial[]): FileModel {
  if (models.length === 1) return models[0];
  const keyOf = (input: Input): string => JSON.stringify(input);
  const owners = new Map(trials.flatMap((trial, i) => devOf(trial).map((one) => [keyOf(inputOf(one)), models[i]])));
  async function predictMany(inputs: readonly Input[]): Promise<unknown[]> {
    const answers: unknown[] = [];
    for (const [model = models[0], places] of group(inputs.keys(), (i) => owners.get(keyOf(inputs[i])))) {
      const own = await model.predictMany(places.map((i) => inputs[i]));
      for (const [i, place] of places.entries()) answers[place] = own[i];
    }
    return answers;
  }
  return { ...models[0], predictMany } as FileModel;
}

export async function estimate(trials: readonly Trial[]): Promise<Estimate> {
  const [{ run: first }] = trials;
  const contexts = await Promise.all(trials.map(servedContext));
  const heldOut = trials.map((trial, i) => ({
    runtime: runtimeOf(withWeights(trial.run.parts, trial.weights, "float"), trial.network, contexts[i]),
    examples: devOf(trial),
  }));
  const calibrated: (Head | undefined)[] = [];
  for (const objective of first.objectives) calibrated.push(await objective.calibrate?.(heldOut));

  const floats = trials.map((trial, i) => floatModel(trial, contexts[i], calibrated));
  const files = trials.map(({ run, weights }, i) => {
    const { manifest, tensors } = int8Parts(run, weights, calibrated);
    // The float model is the network alone, so the file that it is compared with must be too.
    const parts = { manifest: { ...manifest, recognisers: undefined }, tensors };
    return modelOf(run.encoder ? headsOf(parts) : readModelFile(exportModel(parts)), contexts[i]);
  });
  const [unquantised, quantised] = [pooled(floats, trials), pooled(await Promise.all(files), trials)];
  const examples = trials.flatMap(devOf);
  const { scores: float } = await measure(unquantised, examples);
  const int8 = await measure(quantised, examples);
  const lost = shortfall(int8.scores, float);
  const dataset = { train: trials.length > 1 ? [] : first.design.dataset.train, dev: examples };
  const damaged = !(lost <= first.settings.maxDrop) && (await isDamaged(unquantised, quantised, dataset));
  return { examples, calibrated, float, int8, damage: damaged ? lost : undefined };
}
