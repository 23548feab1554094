import { ADDED_KEYS, type Embedder, FEATURE_KEYS, PIECE_KEYS } from "../../shared/embedder/embedder.ts";
import { WORD_KEYS } from "../../shared/embedder/word-vectors.ts";
import type { Encoder } from "../../shared/encoder/recurrent.ts";
import { SpanletError } from "../../shared/errors.ts";
import { isBase } from "../../shared/file/base.ts";
import type { ModelParts } from "../../shared/file/manifest.ts";
import type { ModelFile } from "../../shared/file/model-file.ts";
import type { Head } from "../../shared/heads/index.ts";
import { cut, LINE_END } from "../../shared/heads/language/units.ts";
import type { About } from "../../shared/model.ts";
import { plainText, verbatim } from "../../shared/text/markup.ts";
import { type Reading, readPlain } from "../../shared/text/read.ts";
import { Augmentation } from "../corpus/augmentation.ts";
import { type Corpus, encodeCorpus } from "../corpus/corpus.ts";
import { type Dataset, isSmall } from "../corpus/dataset.ts";
import { type Sampler, sentenceSampler, streamSampler, textSampler, windowSampler } from "../corpus/samplers.ts";
import { featureKeys, mixesScripts, pieceKeys } from "../corpus/vocabularies.ts";
import { trainerOf } from "../model/heads/index.ts";
import type { HeadTrainer, Objective } from "../model/heads/kind.ts";
import { BY_TASK, DEFAULTS } from "../settings/defaults.ts";
import type { TaskSettings } from "../settings/resolve.ts";
import { chooseVectors } from "../vectors/choose.ts";
import { frozenTablesOf } from "./base.ts";

type Sequences = HeadTrainer<Head>["sequences"];

/** The tokens in each of a language model's training sequences. */
const STREAM_LENGTH = { token: 48, word: 48, character: 96 };

/** What a model is to be built from. */
export interface Design extends Pick<Embedder, "cuts" | "transformer"> {
  readonly dataset: Dataset;
  readonly settings: TaskSettings;
  readonly kinds: readonly Head["kind"][];
  readonly earlier?: ModelFile;
  /** Opens a model whose word vectors are to be taken. */
  readonly open?: (name: string) => Promise<ModelFile>;
  /** Set to read text as format 1 did: with its markup, and without its gaps. */
  readonly verbatim?: boolean;
}

/** An untrained model, and its training data in the form that it learns from. */
export interface Assembly {
  readonly parts: ModelParts;
  readonly corpus: Corpus;
  readonly sampler: Sampler;
  readonly augmentation?: Augmentation;
  /** In the order of the heads. */
  readonly objectives: readonly Objective<Head>[];
  /** Tells the user where the word vectors are from. */
  readonly vectorsNote: string;
}

/** All heads read the same sequences, so the head that needs the longest decides. */
function sequencesFor(kinds: Design["kinds"]): Sequences {
  const wanted = kinds.map((kind) => trainerOf(kind).sequences);
  return (["stream", "texts"] as const).find((one) => wanted.includes(one)) ?? "windows";
}

function readerFor(design: Design, sequences: Sequences): (text: string) => Reading {
  if (sequences === "stream")
    return (text) => ({ ...cut(text + LINE_END, design.settings.unit), plain: verbatim(text) });
  return (text) => readPlain(design.verbatim ? verbatim(text) : plainText(text), design.cuts);
}

function samplerFor(
  corpus: Corpus,
  sequences: Sequences,
  gaps: boolean,
  { kinds, transformer, settings: { unit, seed, augment, joining: start = DEFAULTS.joining.start } }: Design,
): Sampler {
  if (sequences === "stream") return streamSampler(corpus, STREAM_LENGTH[unit], seed);
  // What a transformer has read is kept, so its windows must be the same in every epoch.
  if (sequences === "texts") return (kinds.includes("tags") || transformer ? windowSampler : textSampler)(corpus);
  const joining = gaps
    ? { ...DEFAULTS.joining, start, grow: Math.max(DEFAULTS.joining.grow, start) }
    : { start: 0, grow: 0, strangers: 0 };
  return sentenceSampler(corpus, augment ? joining : { ...joining, strangers: 0 });
}

/** A tagger's default features gain the script where the data has several, unless a base's tables fix them. */
function featuresFor(
  { dataset, settings: { features }, earlier, verbatim }: Design,
  { lexicon }: Corpus,
): Embedder["features"] {
  const open =
    dataset.task === "ner" &&
    !frozenTablesOf(earlier) &&
    !verbatim &&
    String(features) === String(BY_TASK.ner.features);
  return open && mixesScripts(lexicon) ? [...features, "script"] : features;
}

/** A model that starts from another is bound by that one's licence, so it keeps that and its credit unless told otherwise. */
export function aboutOf({ settings, earlier }: Pick<Design, "settings" | "earlier">): About {
  const inherited = earlier?.manifest.about;
  const { description, modelLanguage: language, sample, licence = inherited?.licence } = settings;
  const credit = [...new Set([settings.credit, inherited?.credit])].filter(Boolean).join(" ") || undefined;
  return { description, language, sample, licence, credit };
}

/** A tagger keeps those of the model that it starts from, unless it is given others. */
function recognisersFor({ dataset, settings: { recognisers }, earlier }: Design): readonly string[] | undefined {
  if (dataset.task === "ner") return recognisers ?? earlier?.manifest.recognisers;
  if (recognisers) throw new SpanletError("Only a tagger can have recognisers. Leave out --recognisers.");
  return undefined;
}

/** Builds the vocabularies, from the training examples alone, and states the architecture. */
export async function assemble(design: Design): Promise<Assembly> {
  const { dataset, settings, kinds, earlier, cuts, transformer } = design;
  const { embedding: width, maxPieces = 0, cell, layers, hidden, directions } = settings;
  const sequences = sequencesFor(kinds);
  // A language model has line ends as tokens, and a tagger on a transformer reads each sentence alone.
  const gaps = sequences !== "stream" && !(transformer && sequences === "windows") && !design.verbatim;

  const corpus = encodeCorpus(dataset.train, readerFor(design, sequences), settings.keepRareWords);
  if (corpus.texts.length === 0) {
    throw new SpanletError(
      "The training texts hold only markup, which a model does not read. Give it texts with words.",
    );
  }
  const sampler = samplerFor(corpus, sequences, gaps, design);
  const swapped = isSmall(dataset.train) ? DEFAULTS.mentionReplacement : 0;
  const augmentation =
    gaps && settings.augment && !transformer ? new Augmentation(corpus, sequences === "texts", swapped) : undefined;
  const base = earlier && isBase(earlier) ? earlier : undefined;
  const objectives = kinds.map((kind, i) => {
    const place = i - kinds.indexOf(kind);
    const head = earlier?.manifest.heads.filter((one) => one.kind === kind)[place];
    const own = earlier && head && { head, tensors: earlier.tensors };
    return trainerOf(kind).objective({
      place,
      kinds,
      corpus,
      teacher: dataset.teacher,
      labels: dataset.labels,
      settings,
      earlier: own,
      base,
    });
  });
  const vectors = await chooseVectors(settings, corpus.lexicon, earlier, design.open);
  if (!earlier && !transformer && !vectors.table[WORD_KEYS] && corpus.texts.every(({ holders }) => holders === 0)) {
    throw new SpanletError(
      "The training data is a single text, and a model stores nothing that only one text has, so it could not learn. " +
        "Split it into several texts, or add --keep-rare-words if the data is public.",
    );
  }

  const features = featuresFor(design, corpus);
  const pieces = earlier ? earlier.manifest.embedder.pieces : maxPieces > 0 ? { width } : undefined;
  const encoder: Encoder = { kind: "recurrent", cell, layers, hidden, directions, independent: sequences === "stream" };
  // A language model's directions must stay apart to the end.
  const skip = sequences === "stream" ? undefined : earlier?.manifest.encoder?.skip;
  const frozen = frozenTablesOf(earlier);
  const learned = frozen ? ADDED_KEYS : FEATURE_KEYS;
  const parts: ModelParts = {
    manifest: {
      about: aboutOf(design),
      recognisers: recognisersFor(design),
      embedder: { features, gaps, width, pieces, frozen: frozen && true, cuts, transformer },
      encoder: layers > 0 ? { ...encoder, skip } : undefined,
      heads: objectives.map(({ head }) => head),
    },
    tensors: Object.assign(
      { ...vectors.table, ...frozen },
      width > 0 && {
        [learned]: featureKeys(corpus.lexicon, { ...settings, features, gaps }, earlier?.tensors[learned]),
      },
      pieces && !frozen && { [PIECE_KEYS]: pieceKeys(corpus.lexicon, maxPieces, earlier?.tensors[PIECE_KEYS]) },
      ...objectives.map(({ tensors }) => tensors),
    ),
  };
  Object.assign(parts.tensors, ...objectives.map((objective) => objective.summarise?.(parts)));
  return { parts, corpus, sampler, augmentation, objectives, vectorsNote: vectors.note };
}
