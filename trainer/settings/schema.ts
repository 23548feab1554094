import * as z from "zod";
import { FEATURES, type FeatureName } from "../../shared/embedder/features.ts";
import { CELLS } from "../../shared/encoder/recurrent.ts";
import { UNITS } from "../../shared/heads/language/units.ts";
import { TASKS } from "../../shared/model.ts";
import { RECOGNISER_NAMES } from "../../shared/recognisers/names.ts";
import { BACKEND_NAMES } from "../backends/names.ts";
import { dataOptions, listed } from "../data/options.ts";
import { BY_TASK, DEFAULTS, FROM_BASE, SIZES } from "./defaults.ts";

const count = (most: number): z.ZodInt => z.int().min(1).max(most);
const width = (most: number): z.ZodInt => count(most).multipleOf(4);
const share = z.number().min(0).max(0.95);
const path = z.string().min(1);

const note = (description: string): z.ZodOptional<z.ZodString> =>
  z.string().min(1).max(2000).optional().meta({ title: "text", description });

export const pathList = (description: string): z.ZodDefault<z.ZodArray<z.ZodString>> =>
  z.array(path).default([]).meta({ title: "data", description });

const splitAtCommas = (names: unknown): unknown => (Array.isArray(names) ? listed(names.map(String)) : names);

const featureNames = Object.keys(FEATURES) as FeatureName[];

/** The fields that have no default here take one that suits the task and the data: see `defaults.ts`. */
export const settingsSchema = z.object({
  data: z.array(path).min(1).meta({ title: "data", description: "the training data: files, folders or globs" }),
  dev: pathList("data to choose the best epoch on (default: a split)"),
  out: path.meta({ title: "file.onnx", description: "the model file to write" }),
  task: z.enum(TASKS).optional().meta({ title: "name", description: "what to learn (default: all that the data has)" }),
  nested: z.boolean().default(true).describe("learn the entities that lie inside others too, if the data has any"),
  size: z.enum(SIZES).optional().meta({ title: "name", description: "speed against accuracy, balanced by default" }),
  from: path.optional().meta({
    title: "model",
    description: 'a base or model to start from, or "none" (default: a bundled base, if one suits the data)',
  }),
  vectors: path.optional().meta({
    title: "file",
    description:
      'word2vec, GloVe or fastText text, a model, or "none" (default: a bundled model\'s, if they cover the data)',
  }),
  maxVectors: count(2_000_000)
    .optional()
    .describe(`the most words to keep vectors for (default: ${DEFAULTS.maxVectors})`),
  vectorWidth: width(1024)
    .optional()
    .describe(`wider vectors are reduced to this width (default: ${DEFAULTS.vectorWidth})`),
  transformer: path.optional().meta({
    title: "model",
    description:
      "hf:REPO or a folder: a pretrained encoder to build on, frozen unless --fine-tune is given. The result runs only in Node",
  }),
  fineTune: z
    .preprocess(
      (value) => (typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value),
      z.union([z.literal("all"), count(256)], 'Give "all", or a number of layers'),
    )
    .optional()
    .meta({ title: "all|n", description: "train the transformer too: all of it, or its top n layers" }),

  cell: z
    .enum(CELLS)
    .optional()
    .meta({ title: "name", description: `the recurrent cell, ${BY_TASK.ner.cell} by default` }),
  layers: z
    .int()
    .min(0)
    .max(8)
    .optional()
    .describe(`recurrent layers; with 0 there is no encoder (default: ${BY_TASK.ner.layers})`),
  hidden: width(2048).optional().describe("the width of each direction's state"),
  directions: count(2).optional().describe("1 reads forwards only; 2, the default, reads both ways"),
  head: z.enum(["crf", "softmax"]).optional().meta({
    title: "name",
    description:
      "a tagger's output layer, by default crf, or softmax for a few hundred sentences with no classes, from a base",
  }),
  recognisers: z
    .preprocess(splitAtCommas, z.array(z.enum(RECOGNISER_NAMES)))
    .optional()
    .meta({
      title: "a,b",
      description: "recognisers that become part of a tagger, such as email,phone (default: those of --from)",
    }),
  features: z
    .preprocess(splitAtCommas, z.array(z.enum(featureNames)).min(1))
    .optional()
    .meta({ title: "a,b", description: `what the network sees of a token's spelling: ${featureNames.join(", ")}` }),
  embedding: width(1024).optional().describe("the width of the features' embeddings"),
  maxFeatures: z
    .int()
    .min(0)
    .max(2_000_000)
    .optional()
    .describe("the most feature values to keep, or to add to those of --from"),
  maxPieces: z
    .int()
    .min(0)
    .max(500_000)
    .optional()
    .describe("the most sub-word pieces to learn embeddings for (default: none)"),
  maxNgrams: z
    .int()
    .min(0)
    .max(5_000_000)
    .optional()
    .describe(`the most n-grams of a classifier (default: ${DEFAULTS.ngramBytes / 1e6} MB of them)`),
  keepRareWords: z
    .boolean()
    .default(DEFAULTS.keepRareWords)
    .describe("for public data: also store words that only one text has, e-mail addresses and long numbers"),
  unit: z.enum(UNITS).optional().meta({ title: "name", description: "what a language model predicts" }),
  vocabulary: count(500_000).default(DEFAULTS.vocabulary).describe("the most words that a language model can write"),
  projection: width(1024)
    .optional()
    .describe(`the width of a language model's output embeddings (default: ${BY_TASK.lm.projection})`),

  epochs: count(10_000).optional().describe("passes over the data (default: by its size)"),
  batchSize: count(4096).optional().describe("sentences or texts in a step (default: by the data's size)"),
  learningRate: z.number().positive().optional().describe("Adam's highest rate; it falls to 0 over the run"),
  warmUp: share
    .optional()
    .describe("the share of the steps over which the rate rises (default: 0.02, or 0.1 with --fine-tune)"),
  encoderRate: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe(
      `the share of that rate that the encoder gets (default: 1; from a base ${FROM_BASE.encoder.encoderRate}, or ${FROM_BASE.small.encoderRate} with small data)`,
    ),
  featureRate: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe(
      `the share that the features added to a base's get (default: 1; for a tagger without classes ${FROM_BASE.tagger.featureRate})`,
    ),
  weightDecay: z.number().min(0).max(10).optional().describe("AdamW's decoupled weight decay"),
  dropout: share.optional().describe("dropout after each layer of the encoder"),
  embeddingDropout: share.optional().describe("dropout on the first layer's input"),
  wordDropout: share.optional().describe("how often the features that identify a word are hidden"),
  caseAugmentation: share.optional().describe("the share of sentences shown in lower or upper case"),
  augment: z.boolean().default(DEFAULTS.augment).describe("vary closing marks, quotes, emoji, spacing and line breaks"),
  joining: share
    .optional()
    .describe(
      `how often a tagger reads a sentence together with the next; raise it if labels depend on the lines before (default: ${DEFAULTS.joining.start})`,
    ),
  patience: count(10_000)
    .optional()
    .describe("stop after this many epochs with no better dev score (default: a third)"),
  seed: z.int().min(0).default(DEFAULTS.seed).describe("the same seed and threads give the same file"),

  description: note("what the model is for; this and the next four are kept in its file"),
  modelLanguage: z
    .string()
    .regex(/^[a-z]{2,3}(-[a-z\d]{2,8})*$/i, "Use a BCP 47 tag, such as en or pt-BR")
    .optional()
    .meta({ title: "tag", description: "the language of the text that it is for, such as en or pt-BR" }),
  sample: note("a text to try it on"),
  licence: note("its licence, such as CC-BY-4.0 (default: that of --from)"),
  credit: note("the attribution that its data asks for, added to that of --from"),

  backend: z.enum(BACKEND_NAMES).default(DEFAULTS.backend).meta({ title: "name", description: "where to train" }),
  threads: count(64).optional().describe("threads of the wasm backend (default: the cores, up to 8)"),
  resume: z.boolean().default(false).describe("go on from the checkpoint of an interrupted run"),
  maxDrop: z
    .number()
    .min(0)
    .default(DEFAULTS.maxDrop)
    .describe("the most points that quantising may cost, beyond noise"),
  ...dataOptions.shape,
});

export type Settings = z.output<typeof settingsSchema>;
