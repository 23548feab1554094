// Apart from `train.ts`, so that a user's compiler never has to read the types of TensorFlow.js.

import type { Reporter } from "../system/progress.ts";
import type { Scores } from "./history.ts";

export interface TrainOptions extends Partial<Reporter> {
  /** Called when the first step is about to start. When its signal aborts, the run saves a checkpoint and returns. */
  readonly interruption?: () => AbortSignal;
  /** On little data, adds `advice` to the result. That takes a further short run, on half of the data. */
  readonly advise?: boolean;
}

export type TrainResult =
  | { readonly interrupted: true }
  | {
      readonly interrupted: false;
      readonly float: Scores;
      readonly int8: Scores;
      readonly tables: readonly (readonly string[])[][];
      /** A line on what to do next. */
      readonly advice?: string;
    };
