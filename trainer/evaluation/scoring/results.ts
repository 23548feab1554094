import type {
  Classification,
  GenerateOptions,
  Input,
  Model,
  PredictOptions,
  ReadOptions,
} from "../../../shared/model.ts";
import type { Example } from "../../data/example.ts";

/** What a model gives for one input. */
export type ResultOf<Given extends Model> = Awaited<ReturnType<Given["predict"]>>;

export const classesOf = ({ label = null, selected }: Partial<Classification>): readonly string[] =>
  selected ?? (label === null ? [] : [label]);

/** An example goes to a model as its tokens if it has any. */
export const inputOf = ({ text, tokens }: Pick<Example, "text" | "tokens">): Input => (tokens ? { tokens } : text);

/** Enough to keep an engine busy. More would only hold more of the model's working memory at once. */
export const BATCH = 512;

type Options = PredictOptions & GenerateOptions & ReadOptions;

/** A model's answers a batch at a time, for a caller that need not keep them all. */
export async function* predictInBatches<Given extends Model>(
  model: Given,
  inputs: readonly Input[],
  options?: Options,
): AsyncGenerator<ResultOf<Given>[]> {
  for (let at = 0; at < inputs.length; at += BATCH) {
    yield (await model.predictMany(inputs.slice(at, at + BATCH), options)) as ResultOf<Given>[];
  }
}

/** A model's answer to each input. */
export async function predictAll<Given extends Model>(
  model: Given,
  inputs: readonly Input[],
  options?: Options,
): Promise<ResultOf<Given>[]> {
  const results: ResultOf<Given>[] = [];
  for await (const batch of predictInBatches(model, inputs, options)) results.push(...batch);
  return results;
}
