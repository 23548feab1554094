import { rmSync } from "node:fs";
import { SpanletError } from "../../shared/errors.ts";
import type { Dataset } from "../corpus/dataset.ts";
import { suitedTo } from "../data/task.ts";
import { exportModel } from "../export/export.ts";
import { openTunable } from "../fine-tuning/tunable.ts";
import { FORMAT_1_DEFAULTS } from "../settings/defaults.ts";
import { givenIn } from "../settings/resolve.ts";
import type { Settings } from "../settings/schema.ts";
import { guardCall } from "../system/file-guard.ts";
import { counted } from "../system/terminal.ts";
import { adviceOn } from "./advice.ts";
import { type Start, startsFor } from "./base.ts";
import { migrateCheckpoint1 } from "./checkpoint-1.ts";
import { type Estimate, estimate, floatModel, int8Parts, measure } from "./estimate.ts";
import { type Finished, finish } from "./finish.ts";
import { foldsOf, withTrials } from "./folds.ts";
import { bestEpoch, formatScore, shortfall } from "./history.ts";
import { identityOf } from "./identity.ts";
import type { TrainOptions, TrainResult } from "./options.ts";
import { type Prepared, prepare } from "./prepare.ts";
import { readTrainingData } from "./read-data.ts";
import { sized } from "./size.ts";
import { describeSpeed } from "./speed.ts";
import { type OpenRun, openRun, type Supervised, supervise, type Trained } from "./supervise.ts";

/** The points of F1 that an encoder must add for a classifier to keep it. */
const WORTH_AN_ENCODER = 0.2;

/** Compares a classifier without an encoder and one with, and says which it keeps. */
function needsEncoder({ log }: OpenRun, { int8: without }: Estimate, { int8: within }: Estimate): boolean {
  const needed = shortfall(without.scores, within.scores) > WORTH_AN_ENCODER;
  const [first, second] = [within, without].map(({ scores }) => formatScore("f1", scores.f1));
  log(`encoder: ${needed ? "kept" : "none"}, since held-out F1 is ${first} with one and ${second} without`);
  return needed;
}

function supervised(run: Prepared): Supervised {
  const { dev } = run.design.dataset;
  const transformer = run.encoder?.tunable.identity ?? run.design.transformer?.checksum;
  return {
    ...run,
    identity: {
      ...identityOf(run.design, run.settings, run.parts),
      ...(transformer && { "the pretrained transformer": transformer }),
    },
    migrate: (identity, groups) => migrateCheckpoint1(identity, groups, run),
    score: async (weights, network) =>
      dev.length > 0 ? (await measure(floatModel({ run, weights, network }), dev)).scores : {},
    rescue: (weights) => exportModel(int8Parts(run, weights)),
  };
}

/** Trains the run that has checkpoints and curves. `--out` is touched only once the file has been scored and has passed. */
async function trainAndWrite(
  opened: OpenRun,
  run: Prepared,
  conclude: (trained: Trained) => Promise<Finished & { readonly advice?: string }>,
): Promise<TrainResult> {
  const { folder, settings, log } = opened;
  const result = await supervise(opened, supervised(run), async (trained, monitor, history): Promise<TrainResult> => {
    const { bytes, float, int8, damage, report, weights, advice } = await conclude(trained);
    monitor.writePage({ ...report, replaced: weights !== trained.weights });
    if (damage !== undefined) {
      throw new SpanletError(
        `The int8 file scores ${damage.toFixed(2)} points below float on dev data, so ${settings.out} was not written. ` +
          `The checkpoint is kept in ${folder.checkpoint}. To accept the loss, add --resume --max-drop ${Math.ceil(damage)}.`,
      );
    }
    if (folder.writeModel(bytes)) log(`the model that was in ${settings.out} is kept as ${folder.previous}`);
    rmSync(folder.checkpoint);
    const epoch = weights === trained.weights ? ` from epoch ${bestEpoch(history)?.epoch}` : "";
    log(`wrote ${settings.out} (${(bytes.length / 1e6).toFixed(2)} MB)${epoch}; curves in ${monitor.page}`);
    const speed = opened.advise ? await describeSpeed(bytes, run.design.dataset) : undefined;
    return { interrupted: false, float, int8: int8.scores, tables: report.tables, speed, advice };
  });
  return result ?? { interrupted: true };
}

async function fitWithDev(opened: OpenRun, dataset: Dataset, starts: readonly Start[]): Promise<TrainResult> {
  const run = await prepare(opened.settings, dataset, starts.at(-1), opened);
  const advised = async (start: Start, finished: Finished) => ({
    ...finished,
    advice: await adviceOn(opened, start, [dataset], finished),
  });
  return trainAndWrite(opened, run, async (trained) => {
    const finished = await finish(run, trained.weights, await estimate([{ ...trained, run }]));
    if (starts.length === 1) return advised(starts[0], finished);
    const lighter = await withTrials(opened, starts[0], [dataset], async ([trial]) =>
      finish(trial.run, trial.weights, await estimate([trial])),
    );
    return needsEncoder(opened, lighter, finished) ? advised(starts[1], finished) : advised(starts[0], lighter);
  });
}

/** Scores and calibrates by cross-validation, and then trains on all the data. */
async function fitWhole(opened: OpenRun, dataset: Dataset, starts: readonly Start[]): Promise<TrainResult> {
  const { settings, log } = opened;
  // A transformer takes too long to train for each fold.
  const folds = foldsOf(dataset, settings.seed, log).slice(0, opened.tunable ? 1 : undefined);
  log(
    `with so little data, all of it is trained on; the scores come from cross-validation, on ${counted(folds.length, "fold")}`,
  );
  // Preparing it says how long all will take.
  const tuned = opened.tunable && (await prepare(settings, dataset, starts[0], opened));
  const estimates: Estimate[] = [];
  for (const start of starts) estimates.push(await withTrials(opened, start, folds, estimate));
  const chosen = starts.length > 1 && needsEncoder(opened, estimates[0], estimates[1]) ? 1 : 0;
  const advice = await adviceOn(opened, starts[chosen], folds, estimates[chosen]);
  const run = tuned ?? (await prepare(settings, dataset, starts[chosen], opened));
  return trainAndWrite(opened, run, async ({ weights }) => ({
    ...(await finish(run, weights, estimates[chosen])),
    advice,
  }));
}

/** Trains a model on a dataset and writes its int8 file. With `mayChooseBase`, a bundled base stands in for `--from`. */
export async function fit(given: OpenRun, dataset: Dataset, mayChooseBase = false): Promise<TrainResult> {
  const former = given.begunInFormat1 && !given.earlier ? FORMAT_1_DEFAULTS[dataset.task] : undefined;
  const opened = former ? { ...given, settings: { ...former, ...givenIn(given.settings) } } : given;
  const { settings, earlier } = opened;
  if (dataset.task === "lm" && (settings.transformer ?? earlier?.manifest.embedder.transformer)) {
    throw new SpanletError("Only a tagger or a classifier can be built on a transformer. Leave out --transformer.");
  }
  const tunable = await openTunable(settings, earlier);
  try {
    const starts = sized(await startsFor(opened, dataset, mayChooseBase), settings);
    opened.folder.create();
    return await (dataset.dev.length > 0 ? fitWithDev : fitWhole)({ ...opened, tunable }, dataset, starts);
  } finally {
    tunable?.close();
  }
}

/** Reads the labelled data, and trains on it. */
export const train = (settings: Settings, options: TrainOptions = {}): Promise<TrainResult> =>
  guardCall(async () => {
    const run = await openRun(settings, options);
    const isOld = run.begunInFormat1;
    // Early stopping needs dev data, and each fold would have a frozen transformer read all the text again.
    const transformer = settings.transformer ?? run.earlier?.manifest.embedder.transformer;
    const needsDev = settings.patience ?? (transformer && !run.fineTunes);
    const dataset = await readTrainingData(
      { ...settings, nested: settings.nested && !isOld },
      run.log,
      !isOld && !needsDev,
    );
    if (!isOld) return fit(run, dataset, true);
    const [train, dev] = [dataset.train, dataset.dev].map((examples) => suitedTo(dataset.task, examples));
    return fit(run, { ...dataset, train, dev });
  });
