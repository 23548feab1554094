import type { Network } from "../engines/engine.ts";
import type { LanguageHead } from "../file/manifest.ts";
import type { ModelParts } from "../file/model-file.ts";
import { textOf } from "../input.ts";
import type { LanguageModel } from "../model.ts";
import { fillMask, MASK } from "./fill-mask.ts";
import { prime, write } from "./generate.ts";
import { settle } from "./options.ts";
import { perplexity } from "./perplexity.ts";
import { readerOf } from "./reader.ts";

export function createLanguageModel(parts: ModelParts<LanguageHead>, network: Network): LanguageModel {
  const reader = readerOf(parts, network);
  const model: LanguageModel = {
    task: "lm",
    labels: [],
    engine: network.engine,
    scores: parts.manifest.scores ?? {},
    fillMask: (text, options = {}) => fillMask(reader, text, options),
    perplexity: (lines) => perplexity(reader, lines),

    async *pieces(prompt, options = {}) {
      const settled = settle(options);
      const primed = await prime(reader, prompt);
      for (let sample = 0; sample < settled.samples; sample++) yield* write(reader, primed, settled, sample);
    },

    async *stream(prompt, options) {
      for await (const { text } of model.pieces(prompt, { ...options, samples: 1 })) if (text !== "") yield text;
    },

    async generate(prompt, options) {
      const samples: string[] = [];
      for await (const { sample, text } of model.pieces(prompt, options))
        samples[sample] = (samples[sample] ?? "") + text;
      return samples.length > 1 ? { text: samples[0], samples } : { text: samples[0] };
    },

    async predict(input, options) {
      const text = textOf(input);
      if (!text.includes(MASK)) return model.generate(text, options);
      return { fills: (await model.fillMask(text, options)).map(({ text, score }) => ({ text, score })) };
    },

    async predictMany(inputs, options) {
      const results = [];
      for (const input of inputs) results.push(await model.predict(input, options));
      return results;
    },
  };
  return model;
}
