import { describeEmbedder, type EmbedderSpec } from "../embedder/embedder.ts";
import { describeEncoder, type EncoderSpec } from "../encoder/recurrent.ts";
import { describeTuning, type TuningSpec } from "../encoder/transformer.ts";
import { kindOfHead } from "../heads/index.ts";
import { type HeadSpec, parametersOfHead } from "../network/layers.ts";
import type { Parameter } from "../network/parameter.ts";
import type { ModelParts } from "./manifest.ts";

/** The one statement of a network. The trainer, the exporter, the engines and `--from` all read it. */
export interface NetworkSpec {
  readonly embedder: EmbedderSpec;
  readonly encoder?: EncoderSpec;
  readonly tuning?: TuningSpec;
  /** In the order of the manifest's heads. */
  readonly heads: readonly HeadSpec[];
}

export function describeNetwork({ manifest, tensors }: ModelParts): NetworkSpec {
  const embedder = describeEmbedder(manifest.embedder, tensors);
  const encoder = manifest.encoder && describeEncoder(manifest.encoder, embedder.outputWidth);
  const below = { width: encoder?.width ?? embedder.outputWidth, encoder, tensors };
  const heads = manifest.heads.map((head) => ({ name: head.name, ...kindOfHead(head).describe(head, below) }));
  const shape = embedder.transformer?.tuned;
  const tuning = shape && manifest.tuning && describeTuning(shape, manifest.tuning, tensors);
  return { embedder, encoder, tuning, heads };
}

/** The parameters that all heads share. */
export const backboneOf = ({ embedder, encoder, tuning }: NetworkSpec): Parameter[] => [
  ...embedder.bags.flatMap(({ table, frozen }) => (frozen ? [] : table)),
  ...(encoder?.parameters ?? []),
  ...(tuning?.parameters ?? []),
];

export const parametersOf = (spec: NetworkSpec): Parameter[] => [
  ...backboneOf(spec),
  ...spec.heads.flatMap(parametersOfHead),
];
