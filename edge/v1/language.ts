import { textOf } from "../../shared/input.ts";
import { MASK } from "../../shared/language/fill-mask.ts";
import type { GenerateOptions, Input, LanguageModel } from "../../shared/model.ts";
import type { AppContext } from "../context.ts";
import { refusal } from "../errors.ts";
import { finished, generate, streamed, tokensAskedFor } from "../generation.ts";
import { limitGeneration } from "../guards/limits.ts";
import type { Result, TokenEvent } from "./replies.ts";
import type { PredictRequest } from "./request.ts";

function optionsOf(request: PredictRequest): GenerateOptions {
  const { max_tokens, top_k, top_p, temperature, seed, stop, samples, targets } = request;
  return { maxTokens: max_tokens, topK: top_k, topP: top_p, temperature, seed, stop, samples, targets };
}

const generationOf = (samples: string[]): Result => ({ text: samples[0], ...(samples.length > 1 && { samples }) });

/** Fills the texts that have a mask, and continues the others. */
export async function languageResults(
  c: AppContext,
  model: LanguageModel,
  inputs: readonly Input[],
  request: PredictRequest,
): Promise<Result[]> {
  const options = optionsOf(request);
  const { samples = 1, topK = 0 } = options;
  const texts = inputs.map(textOf);
  const prompts = texts.filter((text) => !text.includes(MASK));
  limitGeneration(c, prompts.length * tokensAskedFor(options) + (texts.length - prompts.length) * topK);
  const written = (await finished(generate(c, model, prompts, options))).map(({ text }) => text);
  const results: Result[] = [];
  for (const text of texts) {
    if (text.includes(MASK)) results.push(await model.predict(text, options));
    else results.push(generationOf(written.splice(0, samples)));
  }
  return results;
}

export function languageStream(
  c: AppContext,
  model: LanguageModel,
  inputs: readonly Input[],
  request: PredictRequest,
): Promise<Response> {
  const prompts = inputs.map(textOf);
  if (request.texts || prompts[0].includes(MASK)) {
    throw refusal(422, `"stream" continues one "text" that has no ${MASK}. Leave it out, or send such a text.`);
  }
  return streamed(
    c,
    generate(c, model, prompts, optionsOf(request)),
    ({ piece, continuation }): TokenEvent => ({ text: piece.text, sample: continuation.index, finish: piece.finish }),
  );
}
