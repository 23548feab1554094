import { rmSync } from "node:fs";
import { join } from "node:path";
import { SpanletError } from "../../shared/errors.ts";
import { isBase } from "../../shared/file/base.ts";
import type { Tensors } from "../../shared/onnx/tensor.ts";
import { exportModel } from "../export/export.ts";
import { quantised } from "../export/int8.ts";
import { withWeights } from "../model/quantise.ts";
import type { Weights } from "../model/weights.ts";
import { SENTENCE_TABLE } from "../run/base.ts";
import { bestEpoch, formatScore } from "../run/history.ts";
import type { TrainOptions, TrainResult } from "../run/options.ts";
import { type OpenRun, openRun, type Supervised, supervise } from "../run/supervise.ts";
import { train } from "../run/train.ts";
import { pretrainingDefaults, TEACHING } from "../settings/defaults.ts";
import { kebab } from "../settings/kebab.ts";
import { givenIn } from "../settings/resolve.ts";
import { guardCall } from "../system/file-guard.ts";
import { RunFolder } from "../system/run-folder.ts";
import { encoderStage, resolveTeaching } from "./encoder.ts";
import { readGold } from "./gold.ts";
import { newPieces } from "./piece-vectors.ts";
import { recordOf } from "./record.ts";
import { sentenceStage } from "./sentences.ts";
import { type PretrainSettings, teachingSchema } from "./settings.ts";
import { gatherTeacherData, lexiconOf } from "./teacher-data.ts";

interface Taught {
  readonly weights: Weights;
  readonly agreement: number;
}

const teach = (opened: OpenRun, stage: Supervised): Promise<Taught | undefined> =>
  supervise(opened, stage, async ({ weights }, monitor, history) => {
    const agreement = bestEpoch(history)?.scores.agreement ?? 0;
    monitor.writePage({ headlines: [["Agreement with the teacher", formatScore("agreement", agreement)]], tables: [] });
    return { weights, agreement };
  });

function refuseUnteachable({ earlier, settings }: OpenRun): void {
  if (earlier && !isBase(earlier)) {
    throw new SpanletError(
      `${earlier.name} is not a base, so a teacher cannot adapt it. Leave out --from or --teacher.`,
    );
  }
  const idle = (
    ["task", "transformer", "fineTune", "unit", "projection", "size", "recognisers", "joining"] as const
  ).find((key) => settings[key] !== undefined);
  if (idle) throw new SpanletError(`--${kebab(idle)} does not apply to a base. Leave it out.`);
  if (settings.layers === 0 || settings.maxPieces === 0) {
    throw new SpanletError("A base needs an encoder and pieces. Set --layers and --max-pieces to 1 or more.");
  }
}

/** The base's file: the encoder with only the head that imitates the teacher, and beside it `more`. */
function exportBase(
  { parts }: Supervised,
  { weights }: Taught,
  more: Tensors,
  scores: Record<string, number>,
): Uint8Array {
  const [head, ...others] = parts.manifest.heads;
  const own = Object.entries(parts.tensors).filter(
    ([name]) => !others.some((other) => name.startsWith(`${other.name}.`)),
  );
  const base = { manifest: { ...parts.manifest, heads: [head] }, tensors: { ...Object.fromEntries(own), ...more } };
  return exportModel(withWeights(base, weights, "int8"), scores);
}

/** Teaches the table of sentence vectors, and then the encoder. Each run keeps its checkpoint until the base is written. */
async function makeBase(given: PretrainSettings & { teacher: string }, options: TrainOptions): Promise<TrainResult> {
  const opened = await openRun(given, options);
  const { folder, earlier, log } = opened;
  refuseUnteachable(opened);
  const settings = resolveTeaching(given, earlier);
  folder.create();
  const gold = await readGold(given);
  const teacherData = await gatherTeacherData(opened, given);
  const lexicon = await lexiconOf(teacherData.token.chunks, settings.keepRareWords);
  const { maxPieces = TEACHING.network.maxPieces } = settings;
  const start = earlier ?? (await newPieces(teacherData.sentence.answers, lexicon, maxPieces));
  const stages = {
    sentences: await sentenceStage(opened, given, teacherData.sentence, start),
    tokens: await encoderStage(opened, settings, teacherData.token, { lexicon, gold, start }),
  };

  const inner = new RunFolder(join(folder.path, "sentences.onnx"));
  inner.create();
  log("teaching the sentence vectors");
  const sentences = await teach({ ...opened, folder: inner }, stages.sentences);
  if (!sentences) return { interrupted: true };
  log("teaching the encoder");
  const tokens = await teach(opened, stages.tokens);
  if (!tokens) return { interrupted: true };

  const table = sentences.weights["pieces.table"];
  const width = stages.sentences.parts.manifest.embedder.pieces?.width as number;
  const more = {
    ...quantised({ name: SENTENCE_TABLE, shape: [table.length / width, width], channels: 1 }, table),
    ...(await recordOf(teacherData.token.answers)),
    ...(await recordOf(teacherData.sentence.answers)),
  };
  const scores = { tokenAgreement: tokens.agreement, sentenceAgreement: sentences.agreement };
  const bytes = exportBase(stages.tokens, tokens, more, scores);
  if (folder.writeModel(bytes)) log(`the model that was in ${given.out} is kept as ${folder.previous}`);
  for (const { checkpoint } of [inner, folder]) rmSync(checkpoint);
  log(`wrote ${given.out} (${(bytes.length / 1e6).toFixed(2)} MB), a base for \`spanlet train --from\``);
  const rows = Object.entries({ tokens, sentences }).map(([name, { agreement }]) => [
    name,
    formatScore("agreement", agreement),
  ]);
  return { interrupted: false, float: scores, int8: {}, tables: [[["Dev", "Agreement with the teacher"], ...rows]] };
}

/** With a teacher, makes a base or adapts one. Without, trains a language model with the encoder of a tagger. */
export async function pretrain(settings: PretrainSettings, options: TrainOptions = {}): Promise<TrainResult> {
  const { teacher, from = "none" } = settings;
  if (teacher) return guardCall(() => makeBase({ ...settings, teacher }, options));
  const given = givenIn(settings);
  const stray = Object.keys(teachingSchema.shape).find((key) => key in given);
  if (stray) throw new SpanletError(`--${kebab(stray)} is for making a base. Add --teacher, or leave it out.`);
  return train({ ...pretrainingDefaults(from !== "none"), ...given }, options);
}
