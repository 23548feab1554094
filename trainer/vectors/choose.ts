import { vectorWidthOf, WORD_CENTROIDS, WORD_CODES, WORD_KEYS } from "../../shared/embedder/word-vectors.ts";
import { SpanletError } from "../../shared/errors.ts";
import type { ModelParts } from "../../shared/file/manifest.ts";
import type { ModelFile } from "../../shared/file/model-file.ts";
import type { Tensors } from "../../shared/onnx/tensor.ts";
import type { Lexicon } from "../corpus/lexicon.ts";
import { wordKeys } from "../corpus/vocabularies.ts";
import { openModelFile } from "../loading/open-model.ts";
import { DEFAULTS } from "../settings/defaults.ts";
import type { Settings } from "../settings/schema.ts";
import { bundledNames, isModel } from "../system/bundled.ts";
import { percent, whole } from "../system/terminal.ts";
import { coverage, ENOUGH_COVERAGE } from "./coverage.ts";
import { quantiseVectors } from "./quantise.ts";
import { readVectors } from "./read.ts";
import { reduce } from "./reduce.ts";

/** The word table to train with, and a line that tells the user which it is. */
export interface ChosenVectors {
  readonly table: Tensors;
  readonly note: string;
}

const NO_VECTORS: ChosenVectors = { table: {}, note: "none" };

export const wordTableOf = ({ tensors }: ModelParts): Tensors =>
  tensors[WORD_KEYS]
    ? Object.fromEntries([WORD_KEYS, WORD_CODES, WORD_CENTROIDS].map((name) => [name, tensors[name]]))
    : {};

const described = (table: Tensors, source: string, covered: number): ChosenVectors => ({
  table,
  note: `${whole(table[WORD_KEYS].shape[0])} from ${source}, covering ${percent(covered, 1)}% of the words`,
});

/** A model's table is quantised and keeps no frequencies, so it can only be taken whole. */
function takeWhole(
  table: Tensors,
  source: string,
  covered: number,
  { maxVectors, vectorWidth }: Settings,
): ChosenVectors {
  const [words, width] = [table[WORD_KEYS].shape[0], vectorWidthOf(table)];
  const flag =
    words > (maxVectors ?? words) ? "--max-vectors" : width > (vectorWidth ?? width) ? "--vector-width" : undefined;
  if (!flag) return described(table, source, covered);
  throw new SpanletError(
    `${flag} cannot shrink a model's vectors: there are ${whole(words)} of width ${width} in ${source}. ` +
      "Leave it out, or train with --vectors and a file of vectors.",
  );
}

export async function chooseVectors(
  settings: Settings,
  lexicon: Lexicon,
  earlier?: ModelFile,
  open: (name: string) => Promise<ModelFile> = openModelFile,
): Promise<ChosenVectors> {
  const { vectors: source, maxVectors: most = DEFAULTS.maxVectors, vectorWidth = DEFAULTS.vectorWidth } = settings;
  if (source === "none") return NO_VECTORS;
  const model = earlier ?? (source && isModel(source) ? await open(source) : undefined);
  if (model) {
    const table = wordTableOf(model);
    if (table[WORD_KEYS]) return takeWhole(table, model.name, coverage(table, lexicon), settings);
    if (earlier) return NO_VECTORS;
    throw new SpanletError(`The model ${source} has no word vectors to take.`);
  }
  if (source) {
    const vectors = await readVectors(source, { most, wanted: wordKeys(lexicon) });
    const table = quantiseVectors([...vectors.keys()], await reduce([...vectors.values()], vectorWidth));
    return described(table, source, coverage(table, lexicon));
  }
  for (const name of bundledNames().filter((bundled) => bundled.startsWith("ner-"))) {
    const table = wordTableOf(await open(name));
    const covered = coverage(table, lexicon);
    if (covered >= ENOUGH_COVERAGE)
      return takeWhole(table, `the bundled ${name} (--vectors none leaves them out)`, covered, settings);
  }
  return {
    table: {},
    note: "none, since no bundled model covers the data; --vectors FILE usually adds several points",
  };
}
