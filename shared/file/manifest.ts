import type { Embedder } from "../embedder/embedder.ts";
import type { Encoder } from "../encoder/recurrent.ts";
import type { Tuning } from "../encoder/transformer.ts";
import type { Head } from "../heads/index.ts";
import type { About } from "../model.ts";
import type { Tensors } from "../onnx/tensor.ts";

/** The newest format that this code reads, and the one that it writes. It also fixes the tokenizer and the hashes. */
export const FORMAT = 2;

/** The key of the manifest among the file's ONNX metadata. */
export const MANIFEST_KEY = "spanlet";

export interface Architecture {
  readonly embedder: Embedder;
  /** Without one, the heads read the embeddings. */
  readonly encoder?: Encoder;
  /** Only while a model is trained: its embedder's transformer is the encoder, and has parameters. */
  readonly tuning?: Tuning;
  /** The first is the one that the model is served as. A tagger may also have classes, and inner layers of tags. */
  readonly heads: readonly Head[];
}

export interface Manifest extends Architecture {
  /** The format that the file was written in. An older file's manifest is migrated to this shape. */
  readonly format: number;
  readonly about: About;
  /** The names of the recognisers that are part of a tagger. */
  readonly recognisers?: readonly string[];
  /** What this file scored on dev data. */
  readonly scores: Readonly<Record<string, number>>;
  /** The fingerprint of the graph that the architecture describes. */
  readonly graph: number;
}

/** A model apart from its file. Before training, its tensors are only its vocabularies and word vectors. */
export interface ModelParts {
  readonly manifest: Architecture & Partial<Pick<Manifest, "about" | "recognisers" | "scores">>;
  readonly tensors: Tensors;
}
