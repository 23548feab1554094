// Apart from `train.ts`, so that a user's compiler never has to read the types of TensorFlow.js.

import type { Reporter } from "../system/progress.ts";
import type { Scores } from "./history.ts";

export interface TrainOptions extends Partial<Reporter> {
  /** Called when the first step is about to start. When its signal aborts, the run saves a checkpoint and returns. */
  readonly interruption?: () => AbortSignal;
  /** Adds `speed` to the result, and on little data `advice`, which takes a further short run, on half of the data. */
  readonly advise?: boolean;
}

export type TrainResult =
  | { readonly interrupted: true }
  | {
      readonly interrupted: false;
      readonly float: Scores;
      readonly int8: Scores;
      readonly tables: readonly (readonly string[])[][];
      /** A line on the file's size and its measured speed. */
      readonly speed?: string;
      /** A line on what to do next. */
      readonly advice?: string;
    };
