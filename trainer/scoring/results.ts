import type { Input, Model, PredictOptions, Tagging } from "../../shared/model.ts";
import type { Example } from "../data/example.ts";

/** What scoring needs of a classifier's answer. */
export interface Classes {
  readonly label: string | null;
  /** Present if the model can give several. */
  readonly selected?: readonly string[];
}

export type Result = Tagging | Classes;

export const classesOf = ({ label, selected }: Classes): readonly string[] =>
  selected ?? (label === null ? [] : [label]);

/** An example goes to a model as its tokens if it has any. */
export const inputOf = ({ text, tokens }: Pick<Example, "text" | "tokens">): Input => (tokens ? { tokens } : text);

/** Enough to keep an engine busy. More would only hold more of the model's working memory at once. */
const BATCH = 512;

/** A tagger's or a classifier's answer to each input. */
export async function predictAll(model: Model, inputs: readonly Input[], options?: PredictOptions): Promise<Result[]> {
  const results: Result[] = [];
  for (let at = 0; at < inputs.length; at += BATCH) {
    results.push(...(await model.predictMany(inputs.slice(at, at + BATCH), options)));
  }
  return results;
}
