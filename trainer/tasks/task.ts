import type { Network } from "../../shared/engines/engine.ts";
import type { Head } from "../../shared/file/manifest.ts";
import type { ModelParts } from "../../shared/file/model-file.ts";
import type { Tensors } from "../../shared/file/tensor.ts";
import type { Random } from "../../shared/random.ts";
import type { Example } from "../data/example.ts";
import type { TaskSettings } from "../defaults.ts";
import type { Weights } from "../network/parameters.ts";
import type { Shard } from "../network/shard.ts";
import type { Lexicon } from "./lexicon.ts";

/** What a kind of model makes of its training examples. All else in training is the same for every kind. */
export interface Task {
  readonly head: Head;
  /** The head's own vocabulary. */
  readonly tensors: Tensors;
  /** Better starting values for some parameters. */
  readonly initial?: Weights;
  /** The tokens in each item that batches are drawn from. */
  readonly lengths: readonly number[];
  /** The part of a shard that is particular to the task, with the items as sequences of lexicon entries. */
  draw(items: readonly number[], random: Random, epoch: number): Drawn;
  /** Fits on dev data what training leaves open. */
  calibrate?(parts: ModelParts, network: Network, dev: readonly Example[]): Promise<Head>;
}

export interface Drawn extends Pick<Shard, "gold" | "count" | "sampling"> {
  readonly sequences: readonly Int32Array[];
  readonly lookups?: Shard["lookups"];
}

/** Reads the examples' tokens into `lexicon`. `earlier` is the model to go on from, if it has the same task. */
export type TaskMaker = (
  examples: readonly Example[],
  lexicon: Lexicon,
  settings: TaskSettings,
  earlier?: ModelParts,
) => Task;
