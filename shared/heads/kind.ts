import type { Featurizer } from "../embedder/featurizer.ts";
import type { EncoderSpec } from "../encoder/recurrent.ts";
import type { FileModel, ModelFacts } from "../model.ts";
import type { Network } from "../network/batch.ts";
import type { HeadSpec } from "../network/layers.ts";
import type { Tensors } from "../onnx/tensor.ts";
import type { Window } from "../text/windows.ts";

/** Gives a row of numbers for each token of some windows, concatenated. */
export type TokenRows = (windows: readonly Window[]) => Promise<Float32Array>;

/** What lies below a head. */
export interface Below {
  /** The width of a token's state: the encoder's, or the embedder's if there is no encoder. */
  readonly width: number;
  readonly encoder?: EncoderSpec;
  readonly tensors: Tensors;
}

/** What a head is served with. */
export interface Runtime extends Omit<Below, "width"> {
  readonly facts: ModelFacts;
  /** All of the model's. The first serves the others too. */
  readonly heads: readonly { readonly kind: string }[];
  readonly featurizer: Featurizer;
  readonly network: Network;
  /** The transformer's states, for a model that was trained on them. */
  readonly context?: TokenRows;
}

/** A kind of head. `Head` is what a manifest holds for one. */
export interface HeadKind<Head> {
  /** What users call a model with such a head. One that is only for teaching has no task. */
  readonly task?: FileModel["task"];
  /** States the head's layers and tensors. */
  describe(head: Head, below: Below): Omit<HeadSpec, "name">;
  /** Puts a tokenizer and a decoder around the head's scores. */
  serve(head: Head, runtime: Runtime): FileModel;
}
