import type { Network } from "../engines/engine.ts";
import type { TaggerHead } from "../file/manifest.ts";
import { featurizerOf, type ModelParts } from "../file/model-file.ts";
import { floatsOf } from "../file/tensor.ts";
import type { Input, PredictOptions, Tagger, Tagging } from "../model.ts";
import { batchOf, runsOf, type Window } from "../windows.ts";
import { Decoder } from "./decoder.ts";
import { Document } from "./document.ts";
import { TagSet } from "./tag-set.ts";

function* windowsOfAll(documents: readonly Document[]): Generator<Window<Document>> {
  for (const document of documents) yield* document.windows();
}

export function createTagger(parts: ModelParts<TaggerHead>, network: Network): Tagger {
  const { head, scores = {} } = parts.manifest;
  const featurizer = featurizerOf(parts);
  const tags = new TagSet(head.labels);
  const decoder = new Decoder(tags, head.crf ? floatsOf(parts.tensors["crf.moves"]) : undefined);

  async function predictMany(inputs: readonly Input[], options: PredictOptions = {}): Promise<Tagging[]> {
    const documents = inputs.map((input) => new Document(input, options));
    for (const run of runsOf(windowsOfAll(documents))) {
      const emitted = await network.run(batchOf(run, featurizer));
      let at = 0;
      for (const window of run) {
        const size = (window.to - window.from) * tags.size;
        window.source.collect(window, emitted.subarray(at, at + size), decoder);
        at += size;
      }
    }
    return documents.map((document) => document.result());
  }

  return {
    task: "ner",
    labels: head.labels,
    engine: network.engine,
    scores,
    predictMany,
    predict: async (input, options) => (await predictMany([input], options))[0],
  };
}
