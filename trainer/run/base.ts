// What a tagger or a classifier takes from a base, and which base suits some data.

import { least } from "d3-array";
import { FEATURE_KEYS, PIECE_KEYS } from "../../shared/embedder/embedder.ts";
import { isBase } from "../../shared/file/base.ts";
import type { ModelParts } from "../../shared/file/manifest.ts";
import type { ModelFile } from "../../shared/file/model-file.ts";
import { scaleName } from "../../shared/network/parameter.ts";
import type { Tensors } from "../../shared/onnx/tensor.ts";
import { readText } from "../../shared/text/read.ts";
import { encodeCorpus } from "../corpus/corpus.ts";
import { type Dataset, isSmall } from "../corpus/dataset.ts";
import { openModelFile } from "../loading/open-model.ts";
import { kebab } from "../settings/kebab.ts";
import type { Settings } from "../settings/schema.ts";
import { bundledBases } from "../system/bundled.ts";
import type { Reporter } from "../system/progress.ts";
import { percent } from "../system/terminal.ts";
import { wordTableOf } from "../vectors/choose.ts";
import { baseCoverage, ENOUGH_COVERAGE, fertility } from "../vectors/coverage.ts";

/** A base's second table of pieces, whose rows add up to a sentence's vector. */
export const SENTENCE_TABLE = "sentences.table";

/** A model to start from, or nothing. */
export type Start = ModelFile | undefined;

/** The settings that describe a network of the user's own. */
const OWN_NETWORK = [
  ...["vectors", "maxVectors", "vectorWidth", "transformer"],
  ...["cell", "layers", "hidden", "directions", "features", "embedding", "maxPieces"],
] as (keyof Settings)[];

/** The most texts that a base's coverage is measured on. */
const SAMPLE = 1000;

/** The tensors that pass unchanged from a base to each model that is trained from it, and on from that one. */
export function frozenTablesOf(earlier: ModelParts | undefined): Tensors | undefined {
  if (!earlier || !(isBase(earlier) || earlier.manifest.embedder.frozen)) return undefined;
  const tables = ["features.table", "pieces.table"].flatMap((name) => [name, scaleName({ name })]);
  const names = [FEATURE_KEYS, PIECE_KEYS, ...tables].filter((name) => earlier.tensors[name]);
  return { ...wordTableOf(earlier), ...Object.fromEntries(names.map((name) => [name, earlier.tensors[name]])) };
}

/** A base as a model with no encoder, whose only table is that for sentences. */
function withoutEncoder(base: ModelFile): ModelFile {
  const { manifest, tensors } = base;
  const pieces = { width: tensors[SENTENCE_TABLE].shape[1], pooling: "sum" } as const;
  return {
    ...base,
    manifest: { ...manifest, embedder: { features: [], gaps: false, width: 0, pieces }, encoder: undefined },
    tensors: {
      [PIECE_KEYS]: tensors[PIECE_KEYS],
      "pieces.table": tensors[SENTENCE_TABLE],
      "pieces.table.scale": tensors[scaleName({ name: SENTENCE_TABLE })],
    },
  };
}

/** The bundled base that best knows the data's words. It says which, or why there is none. */
async function bundledBaseFor(settings: Settings, { train }: Dataset, log: Reporter["log"]): Promise<Start> {
  const own = OWN_NETWORK.find((key) => settings[key] !== undefined);
  if (own) return void log(`base: none, since --${kebab(own)} asks for a network of your own`);
  const sample = train.filter((_, i) => i % Math.ceil(train.length / SAMPLE) === 0);
  const { lexicon } = encodeCorpus(sample, readText, true);
  const bases = await Promise.all(bundledBases().map((name) => openModelFile(name)));
  const suited = bases.filter(({ tensors }) => baseCoverage(tensors, lexicon) >= ENOUGH_COVERAGE);
  // English word vectors also hold the commonest words of French and Spanish, so coverage alone cannot choose.
  const base = least(suited, ({ tensors }) => fertility(tensors, lexicon));
  if (!base)
    return void log(`base: none, since no bundled one knows ${percent(ENOUGH_COVERAGE, 0)}% of the data's words`);
  const covered = percent(baseCoverage(base.tensors, lexicon), 1);
  log(`base: ${base.name}, which knows ${covered}% of the data's words (--from none starts from nothing)`);
  const { licence } = base.manifest.about;
  if (licence) log(`the base is under ${licence}, and the model's file will say so`);
  return base;
}

/**
 * What a run starts from: `given`, or with `mayChoose`, a bundled base. If there are two, the first has no encoder, and
 * held-out data decides between them.
 */
export async function startsFor(
  { settings, earlier: given, log }: { settings: Settings; earlier: Start } & Reporter,
  dataset: Dataset,
  mayChoose: boolean,
): Promise<Start[]> {
  const chooses = mayChoose && settings.from === undefined && dataset.task !== "lm";
  const start = chooses ? await bundledBaseFor(settings, dataset, log) : given;
  if (!start || !isBase(start) || dataset.task !== "classify") return [start];
  if (settings.layers !== undefined) return [settings.layers === 0 ? withoutEncoder(start) : start];
  if (!chooses || isSmall(dataset.train)) return [withoutEncoder(start), start];
  log("with this much data, the base without its encoder is compared with an encoder that starts from no base");
  return [withoutEncoder(start), undefined];
}
