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
const BATCH = 512;

/** A model's answer to each input. */
export async function predictAll<Given extends Model>(
  model: Given,
  inputs: readonly Input[],
  options?: PredictOptions & GenerateOptions & ReadOptions,
): Promise<ResultOf<Given>[]> {
  const results: unknown[] = [];
  for (let at = 0; at < inputs.length; at += BATCH) {
    results.push(...(await model.predictMany(inputs.slice(at, at + BATCH), options)));
  }
  return results as ResultOf<Given>[];
}
