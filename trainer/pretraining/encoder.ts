import { FEATURE_KEYS, PIECE_KEYS } from "../../shared/embedder/embedder.ts";
import { WORD_KEYS } from "../../shared/embedder/word-vectors.ts";
import type { ModelParts } from "../../shared/file/manifest.ts";
import type { ModelFile } from "../../shared/file/model-file.ts";
import { describeNetwork } from "../../shared/file/spec.ts";
import type { FeaturesHead } from "../../shared/heads/features/index.ts";
import type { Lexicon } from "../corpus/lexicon.ts";
import { featureKeys } from "../corpus/vocabularies.ts";
import { restoreWeights } from "../model/quantise.ts";
import { transfer } from "../model/transfer.ts";
import { initialWeights } from "../model/weights.ts";
import { aboutOf } from "../run/assemble.ts";
import { feedOf } from "../run/batches.ts";
import { digest, digestExamples } from "../run/identity.ts";
import { sourceOf } from "../run/prepare.ts";
import type { OpenRun, Supervised } from "../run/supervise.ts";
import { TEACHING } from "../settings/defaults.ts";
import { givenIn, inheritedFrom, type TaskSettings } from "../settings/resolve.ts";
import { isModel } from "../system/bundled.ts";
import { chooseVectors } from "../vectors/choose.ts";
import { mixedFeed } from "./feeds.ts";
import { type GoldSet, labelledSet } from "./gold.ts";
import { type NewPieces, pieceStates, pieceTable } from "./piece-vectors.ts";
import { scheduleOf } from "./schedule.ts";
import type { PretrainSettings } from "./settings.ts";
import { stageOf, type TeacherData } from "./stage.ts";

/** The size of the pieces' initial values: beside word vectors, which have 0.5, and in their place. */
const PIECE_SPREAD = { besideVectors: 0.2, alone: 0.5 };

export type TeachingSettings = TaskSettings & PretrainSettings;

/** What the user gave, then what the base that is adapted fixes, and then the defaults. */
export function resolveTeaching(given: PretrainSettings, base: ModelFile | undefined): TeachingSettings {
  const { network, adaptation } = TEACHING;
  // A base is as large as a trained model can bear, so adapting it adds no features unless it is asked to.
  const adapting = base && {
    ...inheritedFrom(base, given, "ner"),
    maxFeatures: 0,
    learningRate: adaptation * network.learningRate,
  };
  return { ...network, ...adapting, ...givenIn(given) } as TeachingSettings;
}

/** Teaches the embedder and the encoder the teacher's token states, and beside them any labelled sets. */
export async function encoderStage(
  opened: OpenRun,
  resolved: TeachingSettings,
  teacherData: TeacherData,
  { lexicon, gold, start }: { lexicon: Lexicon; gold: readonly GoldSet[]; start: NewPieces | ModelFile },
): Promise<Supervised> {
  const { earlier, log } = opened;
  const settings = { ...resolved, ...scheduleOf(resolved, teacherData.chunks, "token") };
  const { features, embedding: width, cell, layers, hidden, directions, seed, batchSize } = settings;
  const { tokenWidth = TEACHING.tokenWidth, goldShare = TEACHING.goldShare } = settings;
  const isFile = settings.vectors !== undefined && !isModel(settings.vectors);
  const vectors = await chooseVectors(
    { ...(isFile && { maxVectors: TEACHING.maxVectors }), ...settings },
    lexicon,
    earlier,
  );
  log(`vectors: ${vectors.note}`);

  const taught = Math.min(tokenWidth, teacherData.answers.axes.variances.shape[0]);
  const head: FeaturesHead = { kind: "features", name: "tokens", unit: "token", width: taught };
  const sets = gold.map((set, i) => labelledSet(set, `gold${i}`, settings));
  const objectives = sets.flatMap((set) => set.objectives);
  const parts: ModelParts = {
    manifest: {
      about: aboutOf({ settings, earlier }),
      embedder: { features, gaps: true, width, pieces: { width } },
      encoder: { kind: "recurrent", cell, layers, hidden, directions, skip: true },
      heads: [earlier?.manifest.heads[0] ?? head, ...objectives.map((objective) => objective.head)],
    },
    tensors: Object.assign(
      {
        ...vectors.table,
        [FEATURE_KEYS]: featureKeys(lexicon, { ...settings, gaps: true }, earlier?.tensors[FEATURE_KEYS]),
        [PIECE_KEYS]: "tensors" in start ? start.tensors[PIECE_KEYS] : start.keys,
      },
      ...objectives.map(({ tensors }) => tensors),
    ),
  };
  const weights = initialWeights(describeNetwork(parts), seed);
  if ("tensors" in start) transfer(start, (parameter) => restoreWeights(start.tensors, parameter), parts, weights);
  else if (vectors.table[WORD_KEYS]) {
    weights["pieces.table"] = pieceTable(start.meanings, width, () => PIECE_SPREAD.besideVectors);
  } else {
    const states = await pieceStates(teacherData.answers.teacher.transformer, start);
    weights["pieces.table"] = pieceTable(states, width, () => PIECE_SPREAD.alone);
  }

  const stage = await stageOf(opened, teacherData, parts, weights, settings);
  const feeds = sets.map((set) => feedOf(sourceOf({ ...set, parts }, settings), batchSize, seed));
  return {
    ...stage,
    feed: mixedFeed(stage.feed, feeds, goldShare, seed),
    identity: { ...stage.identity, "the labelled data": digest(gold.map(({ examples }) => digestExamples(examples))) },
  };
}
