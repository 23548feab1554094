// `spanlet/trainer`: what the commands do, as functions. It needs Node.

import * as z from "zod";
import { SpanletError } from "../shared/errors.ts";
import type { Example } from "./data/example.ts";
import { dataOptions } from "./data/options.ts";
import { readData } from "./data/read.ts";
import { distillSchema } from "./distillation/settings.ts";
import { pretrainSchema } from "./pretraining/settings.ts";
import type { TrainOptions, TrainResult } from "./run/options.ts";
import { settingsSchema } from "./settings/schema.ts";

export type { Assessment } from "./evaluation/scoring/evaluate.ts";
export { type EvaluateOptions, type Evaluation, evaluate } from "./evaluation/statistics/findings.ts";
export { openModel } from "./loading/open-model.ts";
export { type Suggestion, type SuggestOptions, suggest } from "./suggestion/suggest.ts";
export type { Example, TrainOptions, TrainResult };

/** The flags of `spanlet train`, in camel case. */
export type TrainSettings = z.input<typeof settingsSchema>;

/** The flags of `spanlet distill`, in camel case. */
export type DistillSettings = z.input<typeof distillSchema>;

/** The flags of `spanlet pretrain`, in camel case. */
export type PretrainSettings = z.input<typeof pretrainSchema>;

/** The flags that say how to read data, in camel case. */
export type ReadOptions = z.input<typeof dataOptions>;

function checked<Shape extends z.ZodRawShape>(schema: z.ZodObject<Shape>, values: unknown) {
  const parsed = schema.strict().safeParse(values);
  if (!parsed.success) throw new SpanletError(z.prettifyError(parsed.error));
  return parsed.data;
}

/** The examples in files, folders and globs, of any mix of formats. */
export const readExamples = async (sources: readonly string[], options: ReadOptions = {}): Promise<Example[]> =>
  (await readData(sources, checked(dataOptions, options))).examples;

/**
 * Trains a model and writes its file. TensorFlow.js is loaded at the first call.
 *
 * ```ts
 * await train({ data: ["train.jsonl"], out: "model.onnx" }, { log: console.error });
 * ```
 */
export async function train(settings: TrainSettings, options?: TrainOptions): Promise<TrainResult> {
  const complete = checked(settingsSchema, settings);
  return (await import("./run/train.ts")).train(complete, options);
}

/** As `train`, with `data` as the raw text that `teacher` labels. */
export async function distill(settings: DistillSettings, options?: TrainOptions): Promise<TrainResult> {
  const complete = checked(distillSchema, settings);
  return (await import("./distillation/distill.ts")).distill(complete, options);
}

/** As `train`, with `data` as raw text. With a `teacher` it makes a base, and without one a language model. */
export async function pretrain(settings: PretrainSettings, options?: TrainOptions): Promise<TrainResult> {
  const complete = checked(pretrainSchema, settings);
  return (await import("./pretraining/pretrain.ts")).pretrain(complete, options);
}
