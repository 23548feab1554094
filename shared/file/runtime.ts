import { Featurizer } from "../embedder/featurizer.ts";
import { kindOfHead } from "../heads/index.ts";
import type { Runtime, TokenRows } from "../heads/kind.ts";
import type { FileModel } from "../model.ts";
import type { Network } from "../network/batch.ts";
import type { ModelParts } from "./manifest.ts";
import { describeNetwork } from "./spec.ts";

export function runtimeOf(parts: ModelParts, network: Network, context?: TokenRows): Runtime {
  const { tensors, manifest } = parts;
  const { embedder, encoder } = describeNetwork(parts);
  const facts = { engine: network.engine, scores: manifest.scores ?? {}, about: manifest.about ?? {} };
  const { heads } = manifest;
  return {
    facts,
    heads,
    tensors,
    encoder,
    featurizer: new Featurizer(embedder, tensors, network.cachedTokens),
    network,
    context,
  };
}

/** Puts the tokenizer, the features and the decoder around a network. The trainer scores its float network this way. */
export function createModel(parts: ModelParts, network: Network, context?: TokenRows): FileModel {
  const [head] = parts.manifest.heads;
  return kindOfHead(head).serve(head, runtimeOf(parts, network, context));
}
