// Every default of training. The schemas, the help and the commands all read them here.

import type { FeatureName } from "../../shared/embedder/features.ts";
import type { Cell } from "../../shared/encoder/recurrent.ts";
import type { Unit } from "../../shared/heads/language/units.ts";
import type { Task } from "../../shared/model.ts";

/** Those that are the same for every task. */
export const DEFAULTS = {
  maxVectors: 200_000,
  vectorWidth: 100,
  vocabulary: 12_000,
  /** The size of a classifier's n-gram table, and the share of a text's n-grams that a step leaves out. */
  ngramBytes: 2_000_000,
  ngramDropout: 0.4,
  /** The share of held-out texts that a classifier refuses when it may abstain. */
  refusedShare: 0.02,
  augment: true,
  /** How often a tagger's sentence gains the next one, how often such a run grows further, and gains unrelated text. */
  joining: { start: 0.25, grow: 0.75, strangers: 0.12 },
  /** For each inner layer of tags, the share of all spans that must lie at its depth. */
  nestedShares: [0.005, 0.02, 0.02],
  /** With small data, the share of the entities that a step swaps for others of their label. Large data loses by it. */
  mentionReplacement: 0.15,
  /** The size that a model from a base is kept to, by giving what it adds only the room that the base leaves. */
  modelBytes: 8_000_000,
  keepRareWords: false,
  seed: 1,
  backend: "auto",
  maxDrop: 1,
  goldShare: 0.25,
  variants: 0,
  temperature: 2,
} as const;

const TAGGER = {
  cell: "lstm" as Cell,
  layers: 1,
  hidden: 128,
  directions: 2,
  features: ["word", "shape", "prefix1", "prefix3", "suffix2", "suffix3", "suffix4"] as FeatureName[],
  embedding: 48,
  maxFeatures: 32_000,
  head: "crf" as "crf" | "softmax",
  projection: 96,
  unit: "token" as Unit,
  learningRate: 0.004,
  weightDecay: 0.02,
  dropout: 0.4,
  embeddingDropout: 0.25,
  wordDropout: 0.6,
  caseAugmentation: 0.1,
};

export type TaskDefaults = typeof TAGGER;

/** Chosen on the dev sets of the recipes. */
export const BY_TASK: Readonly<Record<Task, TaskDefaults>> = {
  ner: TAGGER,
  classify: { ...TAGGER, cell: "gru", hidden: 64, maxFeatures: 8000, embeddingDropout: 0.3, caseAugmentation: 0 },
  lm: {
    ...TAGGER,
    hidden: 256,
    embedding: 64,
    maxFeatures: 20_000,
    dropout: 0.1,
    embeddingDropout: 0.1,
    wordDropout: 0,
    caseAugmentation: 0,
  },
};

/** The defaults that differed when format 1 was written. A run that was begun then resumes with them. */
export const FORMAT_1_DEFAULTS: Partial<Record<Task, Partial<TaskDefaults>>> = {
  classify: { cell: "lstm", hidden: 128 },
};

export const SIZES = ["fast", "balanced", "accurate"] as const;
export type Size = (typeof SIZES)[number];

/** The width of an encoder of some size, from that of the balanced one. Widths are multiples of 4. */
export const hiddenFor = (size: Size, balanced: number): number =>
  4 * Math.ceil((balanced * { fast: 0.5, balanced: 1, accurate: 2 }[size]) / 4);

/** Up to this many characters, about 2,000 sentences, a model gains much from each further example. */
export const SMALL_DATA = 250_000;

/** What differs for a model whose tables are a base's: one with the base's encoder, and a classifier without. */
export const FROM_BASE = {
  encoder: { encoderRate: 0.25, dropout: 0.3, embeddingDropout: 0.2, wordDropout: 0.4 },
  /** At the full rate, a tagger learns its training words by heart before it learns their contexts. */
  tagger: { featureRate: 0.3 },
  small: { encoderRate: 0.5 },
  /** Up to this many characters, about 500 sentences, a loss for each token teaches more than a CRF's for the whole sequence. */
  softmaxUpTo: 80_000,
  /** Small data with both heads. Slots are long and lie side by side, so they gain from a CRF, and the classes from more noise. */
  smallWithClasses: { learningRate: 0.006, encoderRate: 0.7, dropout: 0.4, embeddingDropout: 0.3 },
  /** An encoder that lost half its units has more to learn. */
  narrowed: { encoderRate: 1 },
  pooled: { learningRate: 0.004, dropout: 0.3, embeddingDropout: 0, wordDropout: 0 },
};

/** Teaching a base. `sentences` is what differs for its table of sentence vectors. */
export const TEACHING = {
  network: {
    ...TAGGER,
    cell: "gru" as Cell,
    hidden: 64,
    maxFeatures: 14_000,
    maxPieces: 30_000,
    learningRate: 0.005,
    weightDecay: 0.01,
    dropout: 0,
    embeddingDropout: 0,
    wordDropout: 0.1,
    caseAugmentation: 0.1,
  },
  sentences: { learningRate: 0.004, weightDecay: 0, wordDropout: 0, caseAugmentation: 0 },
  /** The sentences that all epochs add up to, and the most in a batch. */
  schedules: { token: { budget: 1_200_000, largestBatch: 32 }, sentence: { budget: 400_000, largestBatch: 256 } },
  maxVectors: 150_000,
  tokenWidth: 192,
  sentenceWidth: 160,
  goldShare: 0.15,
  /** The share of the learning rates at which a base is adapted. */
  adaptation: 0.4,
};

/** Without a teacher, `pretrain` trains a language model with a tagger's sizes, so that `train --from` gives a model as fast as the default. */
export const pretrainingDefaults = (fromModel: boolean): { task: Task } & Partial<TaskDefaults> => ({
  task: "lm",
  wordDropout: 0.1,
  ...(!fromModel && { hidden: TAGGER.hidden, embedding: TAGGER.embedding }),
});

export interface Schedule {
  readonly epochs: number;
  readonly batchSize: number;
  readonly patience: number;
  readonly threads: number;
}

/** The nearest whole number within the bounds. */
export const clamp = (value: number, least: number, most: number): number =>
  Math.min(most, Math.max(least, Math.round(value)));

/** A new head above a base needs this many steps however few the examples. At first, a tagger finds nothing at all. */
const FEWEST_STEPS = 150;

/**
 * Fills in a schedule for items of these lengths. Small data gets small batches and many epochs, so that there are enough
 * steps. Large data gets a budget of tokens. A model from a base has less to learn.
 */
export function scheduleFor(
  given: Partial<Schedule>,
  lengths: readonly number[],
  cores: number,
  fromBase = false,
): Schedule {
  const tokens = lengths.reduce((sum, length) => sum + length, 0);
  const batchTokens = clamp(tokens / 150, 100, 800);
  const batchSize = given.batchSize ?? clamp((batchTokens * lengths.length) / tokens, 4, 64);
  const fewest = Math.ceil(FEWEST_STEPS / Math.ceil(lengths.length / batchSize));
  const epochs =
    given.epochs ?? (fromBase ? Math.max(fewest, clamp(2.5e6 / tokens, 3, 20)) : clamp(5e6 / tokens, 3, 30));
  return {
    epochs,
    batchSize,
    patience: given.patience ?? Math.max(5, Math.ceil(epochs / 3)),
    // A thread needs a few sequences of its own to be worth its share of the gradient exchange.
    threads: given.threads ?? clamp(Math.floor(batchSize / 4), 1, Math.min(8, cores)),
  };
}
