// Networks and batches of any size, from random numbers, for the suite and the benchmark.

import { FEATURE_KEYS, PIECE_KEYS } from "../../shared/embedder/embedder.ts";
import { CENTROIDS, PART_WIDTH, WORD_CENTROIDS, WORD_CODES } from "../../shared/embedder/word-vectors.ts";
import { ADDED_WORD_KEYS, ADDED_WORDS, TRANSFORMER, type TransformerShape } from "../../shared/encoder/transformer.ts";
import type { Architecture, ModelParts } from "../../shared/file/manifest.ts";
import { describeNetwork, type NetworkSpec } from "../../shared/file/spec.ts";
import { ngramNames } from "../../shared/heads/classes/head.ts";
import type { Head } from "../../shared/heads/index.ts";
import { outputNames, vocabularyName } from "../../shared/heads/language/head.ts";
import { TagSet } from "../../shared/heads/tags/tag-set.ts";
import type { Batch } from "../../shared/network/batch.ts";
import { store } from "../../shared/onnx/tensor.ts";
import { Random } from "../../shared/random.ts";
import { choices, goldPaths } from "../../trainer/backends/trials.ts";
import { gather, inputsOf, type PieceInputs, type Shard, type Targets, tokensIn } from "../../trainer/model/shard.ts";
import { initialWeights, type Weights } from "../../trainer/model/weights.ts";

const labels = ["LOC", "MISC", "ORG", "PER"];
const classes = { kind: "classes", name: "classes", labels, blend: { network: 1, ngrams: 1, bias: 0 } } as const;
const language = { kind: "language", name: "language", unit: "token", projection: 8 } as const;

/** Every kind of head, in its variants. The type makes the compiler ask for each kind. */
export const HEADS: Record<Head["kind"], Record<string, Head>> = {
  tags: {
    crf: { kind: "tags", name: "entities", labels, crf: true },
    softmax: { kind: "tags", name: "entities", labels, crf: false },
  },
  "inner-tags": { crf: { kind: "inner-tags", name: "inner1", labels, parents: ["LOC", "ORG"], crf: true } },
  classes: { "one label": classes, "many labels": { ...classes, threshold: 0.5 } },
  language: { "sampled softmax": language },
  features: {
    tokens: { kind: "features", name: "tokens", unit: "token", width: 8 },
    sentences: { kind: "features", name: "sentences", unit: "sentence", width: 16 },
  },
};

/** An untrained model whose tables all have this many rows. */
export function partsOf(manifest: Architecture, rows: number, vectorWidth: number): ModelParts {
  const random = new Random("centroids");
  const parts = vectorWidth / PART_WIDTH;
  const centroids = Float32Array.from({ length: vectorWidth * CENTROIDS }, () => random.float() - 0.5);
  const keys = store("int32", new Int32Array(rows - 1), [rows - 1]);
  const keyTables = [FEATURE_KEYS, PIECE_KEYS, ngramNames(classes).keys, vocabularyName(language, "keys")];
  const tensors = {
    ...Object.fromEntries(keyTables.map((name) => [name, keys])),
    [WORD_CODES]: store("uint8", Uint8Array.from(choices("codes", rows * parts, CENTROIDS)), [rows, parts]),
    [WORD_CENTROIDS]: store("float32", centroids, [parts * CENTROIDS, PART_WIDTH]),
  };
  return { manifest, tensors };
}

/** A transformer that is being fine-tuned, under these heads. */
export function transformerParts(tuned: TransformerShape, heads: Head[], frozenLayers?: number): ModelParts {
  const embedder = { features: [], gaps: false, width: 0, transformer: { name: "random", width: tuned.width, tuned } };
  const { manifest, tensors } = partsOf({ embedder, tuning: { frozenLayers }, heads }, tuned.vocabulary, 0);
  return { manifest, tensors: { ...tensors, [ADDED_WORD_KEYS]: tensors[FEATURE_KEYS] } };
}

/** Initial weights, with random ones where a transformer's would be pretrained. */
export function weightsOf(spec: NetworkSpec): Weights {
  const weights = initialWeights(spec, 1);
  for (const [name, values] of Object.entries(weights).filter(([one]) => one.startsWith(TRANSFORMER))) {
    const [random, centre] = [new Random("pretrained", name), Number(name.endsWith(".gain"))];
    const range = 2 / Math.sqrt(spec.embedder.outputWidth);
    for (let i = 0; i < values.length; i++) values[i] = centre + range * (random.float() - 0.5);
  }
  return weights;
}

/** One piece for each token, between two special ones. */
function piecesOf({ width, vocabulary }: TransformerShape, tokens: readonly number[], random: Random): PieceInputs {
  const lengths = Int32Array.from(tokens, (length) => length + 2);
  const count = tokensIn(lengths);
  const sequences = tokens.flatMap((length, sequence) => new Array<number>(length).fill(sequence));
  const firsts = Int32Array.from(sequences, (sequence, token) => token + 2 * sequence + 1);
  const states = Float32Array.from({ length: count * width }, () => random.float() - 0.5);
  return {
    pieces: { lengths, states, firsts },
    bags: { [ADDED_WORDS]: gather(commonRows(random, count, vocabulary)) },
  };
}

/** Rows of a table, the first far more often than the last, as words are. */
function commonRows(random: Random, count: number, rows: number): Int32Array {
  return Int32Array.from({ length: count }, () => rows ** random.float());
}

type Answers = Omit<Targets, "count"> & Partial<Pick<Shard, "bags">>;

/** `states` counts each direction of each token. */
function answersOf(head: Head, lengths: readonly number[], states: number, rows: number): Answers {
  const random = new Random("answers");
  if (head.kind === "tags") return { gold: goldPaths(lengths, new TagSet(head.labels)).tags };
  if (head.kind === "inner-tags") {
    // One parent: all of the first sequence but its first token, or that token if it has no other.
    const length = Math.max(1, lengths[0] - 1);
    const tokens = Int32Array.from({ length }, (_, token) => token + lengths[0] - length);
    const parents = { rows: tokens, lengths: Int32Array.of(length), labels: new Int32Array(length).fill(1) };
    return { gold: goldPaths([length], new TagSet(head.labels)).tags, parents };
  }
  if (head.kind === "classes") {
    const [count, limit] = head.threshold === undefined ? [1, head.labels.length] : [head.labels.length, 2];
    const ngrams = gather(commonRows(random, 3 * lengths.length, rows));
    const bags = { [ngramNames(head).table]: { ...ngrams, targets: ngrams.targets.map((entry) => entry / 3) } };
    return { gold: choices("gold", count * lengths.length, limit), bags };
  }
  if (head.kind === "features") {
    // The first row has no vector, as a token that augmentation added.
    const count = (head.unit === "token" ? tokensIn(Int32Array.from(lengths)) : lengths.length) - 1;
    const vectors = Float32Array.from({ length: count * head.width }, () => random.float() - 0.5);
    return { gold: Int32Array.from({ length: count }, (_, row) => row + 1), vectors };
  }
  const words = gather(random.permutation(rows).slice(0, 10));
  return {
    gold: choices("gold", states, words.sources.length),
    bags: Object.fromEntries(outputNames(head).map((name) => [name, words])),
    sampling: {
      logProbabilities: words.weights.map(() => -3 * random.float()),
      sampled: Uint8Array.from(words.weights, (_, column) => column % 3),
    },
  };
}

/** A training shard, with the batch that an engine would be given for it. */
export function shardOf(parts: ModelParts, lengths: readonly number[], seed: number): Shard & { batch: Batch } {
  const { embedder, encoder, tuning } = describeNetwork(parts);
  const rows = parts.tensors[WORD_CODES].shape[0];
  const tokens = lengths.reduce((sum, length) => sum + length, 0);
  const batch = {
    lengths: Int32Array.from(lengths),
    ids: commonRows(new Random("shard", seed), tokens * embedder.slots, rows),
  };
  const inputs = inputsOf(embedder, batch);
  const { pieces, bags: added } = tuning ? piecesOf(tuning.shape, lengths, new Random("pieces", seed)) : {};
  if (tuning?.embeddings) Object.assign(inputs.bags, added);
  const targets: Record<string, Targets> = {};
  for (const head of parts.manifest.heads) {
    const { bags, ...answers } = answersOf(head, lengths, tokens * (encoder?.directions ?? 1), rows);
    targets[head.name] = { ...answers, count: answers.gold.length };
    Object.assign(inputs.bags, bags);
  }
  return { ...inputs, pieces, targets, seed, batch };
}
