import { PIECE_KEYS } from "../../shared/embedder/embedder.ts";
import type { ModelParts } from "../../shared/file/manifest.ts";
import type { ModelFile } from "../../shared/file/model-file.ts";
import { restoreWeights } from "../model/quantise.ts";
import { SENTENCE_TABLE } from "../run/base.ts";
import type { OpenRun, Supervised } from "../run/supervise.ts";
import { TEACHING } from "../settings/defaults.ts";
import { settingsSchema } from "../settings/schema.ts";
import { type NewPieces, pieceTable } from "./piece-vectors.ts";
import { scheduleOf } from "./schedule.ts";
import type { PretrainSettings } from "./settings.ts";
import { stageOf, type TeacherData } from "./stage.ts";

/** A piece starts with the weight `a / (a + frequency)`: smooth inverse frequency (Arora and others, 2017). */
const SMOOTHING = 1e-3;
const SPREAD = 0.3;

/**
 * Teaches a table of pieces so that a sentence's rows add up to the teacher's vector of it. The flags describe the
 * encoder's training, so this run has settings of its own.
 */
export function sentenceStage(
  opened: OpenRun,
  { data, out, seed, resume, threads, sentenceWidth = TEACHING.sentenceWidth }: PretrainSettings,
  teacherData: TeacherData,
  start: NewPieces | ModelFile,
): Promise<Supervised> {
  const adapts = "tensors" in start;
  const width = adapts ? start.tensors[SENTENCE_TABLE].shape[1] : Math.min(sentenceWidth, start.meanings[0].length);
  const parts: ModelParts = {
    manifest: {
      embedder: { features: [], gaps: false, width: 0, pieces: { width, pooling: "sum" } },
      heads: [{ kind: "features", name: "sentences", unit: "sentence", width }],
    },
    tensors: { [PIECE_KEYS]: adapts ? start.tensors[PIECE_KEYS] : start.keys },
  };
  const table = adapts
    ? restoreWeights(start.tensors, { name: SENTENCE_TABLE })
    : pieceTable(start.meanings, width, (piece) => (SPREAD * SMOOTHING) / (SMOOTHING + start.frequencies[piece]));
  const own = { ...settingsSchema.parse({ data, out, seed, resume }), ...TEACHING.network, ...TEACHING.sentences };
  const settings = { ...own, sentenceWidth, ...scheduleOf({ threads }, teacherData.chunks, "sentence") };
  return stageOf(opened, teacherData, parts, { "pieces.table": table }, settings);
}
