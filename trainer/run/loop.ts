import { setImmediate } from "node:timers/promises";
import { sum } from "d3-array";
import { tokensIn } from "../model/shard.ts";
import type { Weights } from "../model/weights.ts";
import type { Schedule } from "../settings/defaults.ts";
import type { Feed } from "./batches.ts";
import { bestEpoch, type EpochRecord, type Scores, type StepRecord } from "./history.ts";
import type { DataParallel } from "./parallel/data-parallel.ts";
import { STATE_GROUPS } from "./parallel/replica.ts";
import type { RunState } from "./state.ts";

/** The share of the steps over which the learning rate rises, unless a job says otherwise. */
const WARM_UP = 0.02;
/** How many points a run's curves have. */
const RECORDS = 300;
/** The milliseconds between checkpoints: at the end of an epoch, and within one. */
const SAVE_AFTER = { epoch: 3000, step: 60_000 };
/** A large checkpoint is saved less often: after this many times as long as the last one took. */
const WORK_PER_SAVE = 30;
/** A guess at that time, before there has been one. */
const WEIGHTS_SAVED_PER_MS = 20_000;

export interface Watcher {
  /** After every step, with the recent speed. */
  progress(step: number, steps: number, epoch: number, loss: number, tokensPerSecond: number): void;
  recordSteps(record: StepRecord): void;
  recordEpoch(record: EpochRecord, isBest: boolean): void;
}

export interface TrainingJob extends Pick<Schedule, "epochs" | "patience"> {
  readonly learningRate: number;
  readonly warmUp?: number;
  readonly feed: Feed;
  /** Scores the network, whose weights these are, on dev data. With no scores, the last epoch counts as the best. */
  score(weights: Weights): Promise<Scores>;
  save?(state: RunState): Promise<void>;
}

export interface Outcome {
  readonly ending: "finished" | "stalled" | "interrupted" | "diverged";
  readonly step: number;
  /** The weights of the best epoch, if one has ended. */
  readonly best?: Weights;
}

function learningRateAt(step: number, steps: number, { learningRate, warmUp = WARM_UP }: TrainingJob): number {
  return learningRate * Math.min((step + 1) / Math.max(1, Math.ceil(warmUp * steps)), 1 - step / steps);
}

/** On a transformer's weights, `every` would take seconds. */
function allFinite(values: Float32Array): boolean {
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) return false;
  return true;
}

/** The one training loop. It adds to `start.history` as it goes. */
export async function runLoop(
  network: DataParallel,
  job: TrainingJob,
  start: RunState,
  watcher: Watcher,
  signal?: AbortSignal,
): Promise<Outcome> {
  const { feed } = job;
  const { history } = start;
  const perEpoch = feed.stepsPerEpoch;
  const steps = perEpoch * job.epochs;
  let { step } = start;
  let { best } = start.tensors;
  for (const group of STATE_GROUPS) {
    if (start.tensors[group]) await network.write(group, start.tensors[group]);
  }

  let savedAt = performance.now();
  let savingTook = sum(Object.values(start.tensors.weights), ({ length }) => length) / WEIGHTS_SAVED_PER_MS;
  async function save(after?: number): Promise<void> {
    const began = performance.now();
    if (!job.save || (after && began - savedAt < Math.max(after, WORK_PER_SAVE * savingTook))) return;
    const [weights, mean, square] = await Promise.all([
      network.read("weights"),
      network.read("mean"),
      network.read("square"),
    ]);
    await job.save({ step, history, tensors: { weights, mean, square, best } });
    savedAt = performance.now();
    savingTook = savedAt - began;
  }

  let recent = { steps: 0, loss: 0, tokens: 0, time: 0 };
  /** Takes steps until one reads the loss, which the last of an epoch does. Returns whether that was finite. */
  async function train(epoch: number): Promise<boolean> {
    const began = performance.now();
    const last = Math.min(step + network.stepsPerRead, epoch * perEpoch);
    let learningRate = 0;
    while (step < last) {
      const shards = await feed.shards(step, network.size);
      learningRate = learningRateAt(step++, steps, job);
      recent.loss += await network.train(shards, step, learningRate, step === last);
      recent.steps++;
      recent.tokens += shards.reduce((all, { lengths }) => all + tokensIn(lengths), 0);
    }
    // Signals are only seen between turns of the event loop.
    await setImmediate();
    if (!Number.isFinite(recent.loss)) return false;

    recent.time += performance.now() - began;
    const mean = { loss: recent.loss / recent.steps, tokensPerSecond: (1000 * recent.tokens) / recent.time };
    watcher.progress(step, steps, epoch, mean.loss, mean.tokensPerSecond);
    if (step % Math.ceil(steps / RECORDS) < network.stepsPerRead || step % perEpoch === 0) {
      const record = { step, time: Date.now(), learningRate, ...mean };
      history.steps.push(record);
      watcher.recordSteps(record);
      recent = { steps: 0, loss: 0, tokens: 0, time: 0 };
    }
    return true;
  }

  /** Scores an epoch, and returns whether its weights were all finite. */
  async function evaluateEpoch(epoch: number): Promise<boolean> {
    const weights = await network.read("weights");
    if (!Object.values(weights).every(allFinite)) return false;
    const record = { step, epoch, scores: await job.score(weights), time: Date.now() };
    history.epochs.push(record);
    if (bestEpoch(history) === record) best = weights;
    watcher.recordEpoch(record, best === weights);
    return true;
  }

  let ending: Outcome["ending"] = "finished";
  for (let epoch = Math.floor(step / perEpoch) + 1; epoch <= job.epochs && ending === "finished"; epoch++) {
    if (epoch - (bestEpoch(history)?.epoch ?? 0) > job.patience) ending = "stalled";
    while (step < epoch * perEpoch && ending === "finished") {
      const finite = (await train(epoch)) && (step % perEpoch > 0 || (await evaluateEpoch(epoch)));
      // The last good checkpoint is left as it is.
      if (!finite) return { ending: "diverged", step, best };
      if (signal?.aborted) ending = "interrupted";
      else if (step < steps) await save(step % perEpoch === 0 ? SAVE_AFTER.epoch : SAVE_AFTER.step);
    }
  }
  await save();
  return { ending, step, best };
}
