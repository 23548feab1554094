import type * as tf from "@tensorflow/tfjs-core";
import type { ModelParts } from "../../../shared/file/manifest.ts";
import type { Runtime } from "../../../shared/heads/kind.ts";
import type { HeadSpec } from "../../../shared/network/layers.ts";
import type { Tensors } from "../../../shared/onnx/tensor.ts";
import type { Random } from "../../../shared/random.ts";
import type { Corpus } from "../../corpus/corpus.ts";
import type { Dataset } from "../../corpus/dataset.ts";
import type { Passage } from "../../corpus/passage.ts";
import type { Example } from "../../data/example.ts";
import type { TaskSettings } from "../../settings/resolve.ts";
import type { Pass } from "../pass.ts";
import type { Shard, Targets } from "../shard.ts";
import type { Weights } from "../weights.ts";

/** What a head is built from. */
export interface HeadSource<Head> {
  /** For one of several heads of a kind. */
  readonly name?: string;
  /** How many heads of its kind come before it. */
  readonly place?: number;
  /** The kinds of all the model's heads. */
  readonly kinds?: readonly string[];
  readonly corpus: Corpus;
  readonly teacher?: Dataset["teacher"];
  readonly labels?: Dataset["labels"];
  readonly settings: TaskSettings;
  /** The head of the same kind in the model that training starts from. */
  readonly earlier?: { readonly head: Head; readonly tensors: Tensors };
  /** The base that training starts from, if it does. */
  readonly base?: ModelParts;
}

/** A trained network, and examples that it has not seen. */
export interface HeldOut {
  readonly runtime: Runtime;
  readonly examples: readonly Example[];
}

/** A head with the training data that it learns from. */
export interface Objective<Head> {
  readonly head: Head;
  /** The head's own vocabulary. */
  readonly tensors?: Tensors;
  /** Better initial values for some parameters. */
  readonly initial?: Weights;
  /** What the head should give for some passages, and the rows of its sparse parameters that the loss reads. */
  targets(passages: readonly Passage[], random: Random): Targets & Partial<Pick<Shard, "bags">>;
  /** What the head keeps of its training data, as the pretrained tables of this model see it. */
  summarise?(parts: ModelParts): Tensors;
  /** Fits on held-out data what training leaves open. */
  calibrate?(heldOut: readonly HeldOut[]): Promise<Head>;
  /** The same head in the form that is quickest to serve, with the weights that differ. */
  simplify?(head: Head, weights: Weights): { readonly head: Head; readonly weights: Weights };
}

/** The trainer's side of a kind of head. */
export interface HeadTrainer<Head> {
  /** What its training sequences are: windows of a few sentences, whole texts, or parts of one long stream. */
  readonly sequences: "windows" | "texts" | "stream";
  objective(source: HeadSource<Head>): Objective<Head>;
  /** Summed over a shard's predictions. It runs on every thread, so it has nothing but its arguments. */
  loss(pass: Pass, head: Head, spec: HeadSpec, states: tf.Tensor2D, shard: Shard): tf.Scalar;
}
