import type { Model } from "../../shared/model.ts";
import { createTransformerClassifier } from "./classifier.ts";
import { pipelineOf } from "./config.ts";
import { createMaskFiller } from "./fill-mask.ts";
import { createGenerator } from "./generator.ts";
import { transformerOf } from "./load.ts";
import { loadPretrained, type Pretrained } from "./pretrained.ts";
import { createReader } from "./reader.ts";
import { createSummarizer } from "./summarizer.ts";
import { createTransformerTagger } from "./tagger.ts";

const MAKERS: Record<Model["task"], (pretrained: Pretrained) => Model> = {
  ner: (pretrained) => createTransformerTagger(transformerOf(pretrained)),
  classify: (pretrained) => createTransformerClassifier(transformerOf(pretrained)),
  "fill-mask": createMaskFiller,
  qa: createReader,
  summarize: createSummarizer,
  lm: createGenerator,
};

/** Its `config.json` tells the task. */
export async function openTransformer(name: string): Promise<{ model: Model; paths: readonly string[]; heavy: true }> {
  const pretrained = await loadPretrained(name, (config) => pipelineOf(name, config).head);
  const model = MAKERS[pipelineOf(name, pretrained.config).task](pretrained);
  return { model, paths: pretrained.weights, heavy: true };
}
