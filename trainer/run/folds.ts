// Cross-validation, and the other runs that are made only to be scored.

import { availableParallelism } from "node:os";
import { sum } from "d3-array";
import { SpanletError } from "../../shared/errors.ts";
import { devShare } from "../check/learnable.ts";
import { type Dataset, lengthOf } from "../corpus/dataset.ts";
import { countLabels } from "../data/example.ts";
import { type Division, splitExamples } from "../data/split.ts";
import { Progress, type Reporter } from "../system/progress.ts";
import type { Start } from "./base.ts";
import type { Trial } from "./estimate.ts";
import { DataParallel } from "./parallel/data-parallel.ts";
import { prepare } from "./prepare.ts";
import { type OpenRun, threadsOf, trainQuietly } from "./supervise.ts";

/** Four fill two or four cores evenly. */
const FOLDS = 4;

/** No more folds are trained once this many characters have been held out, since the estimate would gain little. */
const ENOUGH_HELD_OUT = 60_000;

/** Equal parts, or if the texts are too few or too alike for that, a training part and one to hold out. */
function divide({ train, task }: Dataset, seed: number): Division & { readonly first: number } {
  try {
    return { ...splitExamples(train, new Array(FOLDS).fill(1 / FOLDS), seed), first: 0 };
  } catch (error) {
    if (!(error instanceof SpanletError)) throw error;
    const share = devShare(train, task);
    return { ...splitExamples(train, [1 - share, share], seed), first: 1 };
  }
}

/** Datasets that each hold out another part of the training data. Documents and near-duplicates stay in one part. */
export function foldsOf(dataset: Dataset, seed: number, log: Reporter["log"]): Dataset[] {
  const { train, task } = dataset;
  const { sides, caveat, first } = divide(dataset, seed);
  if (caveat) log(`warning: ${caveat}`);
  const labels = {
    entities: [...countLabels(train, "spans").keys()],
    classes: [...countLabels(train, "labels").keys()],
    multiLabel: train.some((example) => example.labels?.length !== 1),
  };
  return sides.slice(first, first + Math.ceil((FOLDS * ENOUGH_HELD_OUT) / lengthOf(train))).map((dev) => {
    const held = new Set(dev);
    return { task, labels, dev, train: train.filter((example) => !held.has(example)) };
  });
}

/**
 * Trains a model on each dataset, and lends them to `use`. Each has one thread, so the cores change only how many train
 * at once, and not what they learn. A transformer has only one such run, which takes the threads that the last will.
 */
export async function withTrials<Result>(
  opened: OpenRun,
  start: Start,
  datasets: readonly Dataset[],
  use: (trials: Trial[]) => Promise<Result>,
): Promise<Result> {
  const { settings, backend } = opened;
  // Without an encoder, a step takes less time than it would to hand it to another thread.
  const isHeavy =
    backend.ops.name === "wasm" && !opened.tunable && (start ? start.manifest.encoder : settings.layers !== 0);
  const lanes = isHeavy ? Math.min(datasets.length, settings.threads ?? availableParallelism()) : 1;
  const progress = new Progress(opened);
  const done = datasets.map(() => 0);
  const networks: DataParallel[] = [];
  const trials: Trial[] = [];
  const waiting = datasets.entries();

  async function trainInTurn(): Promise<void> {
    for (const [i, dataset] of waiting) {
      const run = await prepare(settings, dataset, start, { log() {}, live: false, tunable: opened.tunable });
      const threads = opened.tunable ? threadsOf(backend, run) : 1;
      const network = new DataParallel(backend.ops, run.parts, run.settings, threads, lanes > 1);
      networks.push(network);
      const trained = await trainQuietly(run, network, (step, steps) => {
        done[i] = step / steps;
        progress.update(sum(done), done.length, () => "training to score on held-out data");
      });
      trials[i] = { ...trained, run };
    }
  }

  try {
    // All lanes end before any network is disposed of.
    for (const lane of await Promise.allSettled(Array.from({ length: lanes }, trainInTurn))) {
      if (lane.status === "rejected") throw lane.reason;
    }
    progress.close();
    return await use(trials);
  } finally {
    progress.close();
    await Promise.all(networks.map((network) => network.dispose()));
  }
}
