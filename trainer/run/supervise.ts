// What surrounds the training loop: the network, checkpoints, curves and the ways in which a run can end.

import { existsSync, renameSync, statSync } from "node:fs";
import { SpanletError } from "../../shared/errors.ts";
import type { ModelParts } from "../../shared/file/manifest.ts";
import type { ModelFile } from "../../shared/file/model-file.ts";
import { type Backend, STARTERS, selectBackend } from "../backends/select.ts";
import type { Tunable } from "../fine-tuning/tunable.ts";
import { openModelFile } from "../loading/open-model.ts";
import type { Weights } from "../model/weights.ts";
import type { Schedule } from "../settings/defaults.ts";
import { checkFineTuning } from "../settings/fine-tuning.ts";
import type { TaskSettings } from "../settings/resolve.ts";
import type { Settings } from "../settings/schema.ts";
import { writeWhole } from "../system/files.ts";
import { Progress, type Reporter } from "../system/progress.ts";
import { RunFolder } from "../system/run-folder.ts";
import { counted } from "../system/terminal.ts";
import type { Feed } from "./batches.ts";
import { loadCheckpoint, type Resumable, saveCheckpoint, wasBegunInFormat1 } from "./checkpoint.ts";
import type { History, Scores } from "./history.ts";
import { runLoop, type TrainingJob } from "./loop.ts";
import { Monitor } from "./monitor/monitor.ts";
import { Terminal } from "./monitor/terminal.ts";
import type { TrainOptions } from "./options.ts";
import { openAsInFormat1 } from "./outline.ts";
import { DataParallel } from "./parallel/data-parallel.ts";
import type { RunState } from "./state.ts";

/** A run whose output, backend and `--from` model have been checked, and that has yet to be given its data. */
export interface OpenRun extends Reporter, Pick<TrainOptions, "interruption" | "advise"> {
  readonly settings: Settings;
  readonly folder: RunFolder;
  readonly backend: Backend;
  readonly earlier: ModelFile | undefined;
  /** Opens a model as it was when the run was begun. */
  readonly open: (name: string) => Promise<ModelFile>;
  /** Set if it resumes a run of format 1, which goes on as it was begun: from no base, with dev data, and one head. */
  readonly begunInFormat1: boolean;
  readonly fineTunes: boolean;
  /** The transformer that it fine-tunes, once `fit` has loaded it. */
  readonly tunable?: Tunable;
}

/** Finds the mistakes that need no data, so that none waits until a teacher has labelled for an hour. */
export async function openRun(
  settings: Settings,
  { log = () => {}, live = false, interruption, advise }: TrainOptions,
): Promise<OpenRun> {
  const folder = new RunFolder(settings.out);
  const { from = "none" } = settings;
  const begunInFormat1 = Boolean(settings.resume) && (await wasBegunInFormat1(folder.checkpoint));
  const open = begunInFormat1 ? openAsInFormat1 : openModelFile;
  const earlier = from === "none" ? undefined : await open(from);
  const fineTunes = Boolean(settings.fineTune ?? earlier?.manifest.embedder.transformer?.tuned);
  if (fineTunes) checkFineTuning(settings, earlier);
  const backend = await selectBackend(settings.backend, STARTERS, fineTunes);
  return { settings, folder, backend, earlier, open, begunInFormat1, fineTunes, log, live, interruption, advise };
}

/** A network that is ready for its first step. */
export interface Trainable {
  readonly parts: ModelParts;
  readonly settings: TaskSettings & Schedule;
  readonly weights: Weights;
  readonly feed: Feed;
}

export interface Supervised extends Trainable, Resumable {
  score(weights: Weights, network: DataParallel): Promise<Scores>;
  /** The bytes of a usable file with these weights, for a run that diverges later. */
  rescue?(weights: Weights): Uint8Array;
}

/** A network that holds the weights of its best epoch. Its owner disposes of it. */
export interface Trained {
  readonly network: DataParallel;
  readonly weights: Weights;
}

const freshState = ({ weights }: Trainable): RunState => ({
  step: 0,
  history: { steps: [], epochs: [] },
  tensors: { weights },
});

async function startingState(run: Supervised, checkpoint: string, log: Reporter["log"]): Promise<RunState> {
  if (run.settings.resume) {
    const resumed = await loadCheckpoint(checkpoint, run);
    log(
      resumed ? `resuming after step ${resumed.step}` : `no checkpoint at ${checkpoint}: starting from the beginning`,
    );
    return resumed ?? freshState(run);
  }
  // A forgotten --resume must not cost hours of work.
  if (existsSync(checkpoint)) {
    const aside = `${checkpoint}-${Math.round(statSync(checkpoint).mtimeMs)}`;
    renameSync(checkpoint, aside);
    log(
      `an unfinished run's checkpoint is set aside as ${aside}. To go on with that run, rename it back and add --resume.`,
    );
  }
  return freshState(run);
}

const divergence = ({ settings }: Trainable, step: number, more = ""): SpanletError =>
  new SpanletError(
    `The loss became NaN or infinite at step ${step}. Train again with a --learning-rate below ${settings.learningRate}.${more}`,
  );

export const threadsOf = ({ ops }: Backend, { settings }: Trainable): number =>
  ops.name === "wasm" ? settings.threads : 1;

/**
 * Trains with checkpoints and curves in `opened.folder`, and hands the best epoch to `conclude`. The checkpoint is left
 * for the caller to remove. It returns nothing if the run was interrupted.
 */
export async function supervise<Result>(
  opened: OpenRun,
  run: Supervised,
  conclude: (trained: Trained, monitor: Monitor, history: History) => Promise<Result>,
): Promise<Result | undefined> {
  const { folder, backend, log, interruption } = opened;
  const { settings, parts, feed } = run;
  const { checkpoint } = folder;
  const start = await startingState(run, checkpoint, log);
  const network = new DataParallel(backend.ops, parts, settings, threadsOf(backend, run));
  log(`backend: ${backend.description}`);
  log(
    `training: ${counted(settings.epochs, "epoch")}, batches of ${settings.batchSize}, ${counted(network.size, "thread")}`,
  );
  const progress = new Progress(opened, start.step);
  try {
    const monitor = new Monitor(folder.path, start.history, new Terminal(progress, settings.epochs));
    const job: TrainingJob = {
      ...settings,
      feed,
      score: (weights) => run.score(weights, network),
      save: (state) => saveCheckpoint(checkpoint, run, state, opened.begunInFormat1),
    };
    const { ending, step, best } = await runLoop(network, job, start, monitor, interruption?.());
    progress.close();
    monitor.recordEnding({ ending, step, epochs: settings.epochs, patience: settings.patience });
    if (ending === "interrupted") {
      return void log(`saved ${checkpoint} after step ${step}. Run the same command with --resume to go on.`);
    }
    if (!best) throw divergence(run, step, " No epoch had ended, so there is no model to keep.");
    if (ending === "diverged") {
      if (run.rescue) await writeWhole(folder.rescued, run.rescue(best));
      throw divergence(run, step, run.rescue && ` The best model so far is in ${folder.rescued}.`);
    }
    if (ending === "stalled") log(`stopping early: no better dev score in ${counted(settings.patience, "epoch")}`);
    await network.write("weights", best);
    return await conclude({ network, weights: best }, monitor, start.history);
  } finally {
    progress.close();
    await network.dispose();
  }
}

/** Trains to the last epoch, with no scores, checkpoints or curves. `onStep` is told the steps so far, and in all. */
export async function trainQuietly(
  run: Trainable,
  network: DataParallel,
  onStep: (step: number, steps: number) => void,
): Promise<Trained> {
  const job: TrainingJob = { ...run.settings, feed: run.feed, score: async () => ({}) };
  const watcher = { progress: onStep, recordSteps() {}, recordEpoch() {} };
  const { ending, step, best } = await runLoop(network, job, freshState(run), watcher);
  if (ending === "diverged" || !best) throw divergence(run, step);
  return { network, weights: best };
}
