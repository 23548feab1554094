import { SpanletError } from "../../shared/errors.ts";
import type { Task } from "../../shared/model.ts";
import { devShare } from "../check/learnable.ts";
import { type Dataset, lengthOf, type TrainingExample } from "../corpus/dataset.ts";
import { countLabels, type Example } from "../data/example.ts";
import { readData } from "../data/read.ts";
import { firstOf } from "../data/sources.ts";
import { splitExamples } from "../data/split.ts";
import { suitedTo } from "../data/task.ts";
import type { TrainOptions, TrainResult } from "../run/options.ts";
import { readTrainingData } from "../run/read-data.ts";
import { openRun } from "../run/supervise.ts";
import { fit } from "../run/train.ts";
import { clamp } from "../settings/defaults.ts";
import { guardCall } from "../system/file-guard.ts";
import type { Reporter } from "../system/progress.ts";
import { runFolderOf } from "../system/run-folder.ts";
import { counted } from "../system/terminal.ts";
import { answersOf, classesOf, openTeacher } from "./answers.ts";
import type { DistillSettings } from "./settings.ts";
import { type LabelNames, namesFor, taughtAmong, withSoftLabels } from "./soft-labels.ts";
import { distinctTexts, sentencesOf } from "./texts.ts";
import { variantsOf } from "./variants.ts";

/** A handful of gold examples, shown more often than this in an epoch, would only be learned by heart. */
const MOST_REPEATS = 20;

type Gold = Pick<Dataset, "train" | "dev">;

/** The data that people labelled, of which there may be none. Without a `task`, it keeps every kind of label. */
async function readGold(settings: DistillSettings, task: Task | undefined, { log }: Reporter): Promise<Gold> {
  if (settings.gold.length > 0) return readTrainingData({ ...settings, data: settings.gold, task }, log);
  if (settings.dev.length === 0) return { train: [], dev: [] };
  const { examples } = await readData(settings.dev, settings, {
    parts: (present) => firstOf(present, ["dev"]),
  });
  return { train: [], dev: examples };
}

/** Of a folder with splits, raw text is only the training part. */
async function readTexts(sources: readonly string[], settings: DistillSettings, raw: boolean): Promise<Example[]> {
  if (sources.length === 0) return [];
  const { encoding, skipInvalid } = settings;
  // Beside labelled data, the other reading options describe that data.
  const options = settings.gold.length > 0 && raw ? { encoding, skipInvalid } : settings;
  const { examples } = await readData(sources, options, {
    textsOnly: true,
    parts: (present) => (raw ? firstOf(present, ["train"]) : present),
  });
  return examples;
}

async function labelWithTeacher(settings: DistillSettings, reporter: Reporter): Promise<Dataset> {
  const { log } = reporter;
  const teacher = await openTeacher(settings.teacher);
  const { model } = teacher;
  const { task } = model;
  const hasBoth = task === "ner" && classesOf(model).length > 0;
  const found = await readGold(settings, hasBoth ? undefined : task, reporter);
  const examples = [...found.train, ...found.dev];
  const teachesClasses = task === "classify" || (hasBoth && examples.every(({ labels }) => labels));
  const gold = { train: suitedTo(task, found.train, teachesClasses), dev: suitedTo(task, found.dev, teachesClasses) };
  const namesOf = (labels: readonly string[], field: "spans" | "labels"): LabelNames =>
    namesFor(labels, new Set(countLabels(examples, field).keys()), settings.mapLabel, log);
  const names = {
    entities: namesOf(task === "ner" ? model.labels : [], "spans"),
    classes: namesOf(teachesClasses ? classesOf(model) : [], "labels"),
  };
  // A class describes a whole text.
  const units = (some: readonly Example[]): TrainingExample[] =>
    teachesClasses ? some.map(({ text, document, origin }) => ({ text, document, origin })) : some.flatMap(sentencesOf);

  const banned = [...units(gold.dev), ...units(await readTexts(settings.exclude, settings, false))];
  let raw = distinctTexts(units(await readTexts(settings.data, settings, true)), banned);
  let held: Example[] = [];
  if (gold.dev.length === 0 && raw.length > 0) {
    const share = devShare(raw, task);
    // Raw text often comes as a few long documents, and to hold out whole ones would waste much of it.
    const apart = raw.map((example) => ({ ...example, document: undefined }));
    [raw, held] = splitExamples(apart, [1 - share, share], settings.seed).sides;
    log(`no labelled data: dev scores are agreement with the teacher on ${counted(held.length, "text")} held out`);
  }
  if (raw.length === 0)
    throw new SpanletError(`${settings.data.join(", ")} holds no text that is not dev or excluded data.`);
  const [models, others] = gold.train.length > 0 ? [units(gold.train), raw] : [raw, []];
  const variants = distinctTexts(variantsOf(models, others, settings.variants, settings.seed), [
    ...banned,
    ...held,
    ...raw,
  ]);

  const texts = [...held, ...raw, ...variants];
  const answers = await answersOf(
    teacher,
    texts.map(({ text }) => text),
    settings.cache ?? runFolderOf(settings.out),
    reporter,
  );
  const multiLabel = teachesClasses && (await model.predict("")).selected !== undefined;
  const labelled = texts.map((text, i) => withSoftLabels(text, answers[i], names, { ...settings, multiLabel }));
  const taught = labelled.slice(held.length);

  const wanted = (lengthOf(taught) * settings.goldShare) / (1 - settings.goldShare);
  const repeats = gold.train.length > 0 ? clamp(wanted / lengthOf(gold.train), 1, MOST_REPEATS) : 0;
  log(
    `an epoch: ${counted(taught.length, "model-labelled text")}${repeats > 0 ? `, and the gold data ${counted(repeats, "time")}` : ""}`,
  );
  return {
    task,
    train: [...Array.from({ length: repeats }, () => gold.train).flat(), ...taught],
    dev: [...gold.dev, ...labelled.slice(0, held.length)],
    teacher: { entities: taughtAmong(names.entities), classes: taughtAmong(names.classes), multiLabel },
  };
}

/** Has a teacher label raw text, and trains a model on its scores together with any gold data. */
export const distill = (settings: DistillSettings, options: TrainOptions = {}): Promise<TrainResult> =>
  guardCall(async () => {
    const run = await openRun(settings, options);
    return fit(run, await labelWithTeacher(settings, run));
  });
