// How much a text is like those that a classifier was trained on. A softmax cannot tell, since it only compares the
// classes with each other. So four signals are added up, each in standard deviations from its mean on held-out texts.

import { PIECE_KEYS } from "../../embedder/embedder.ts";
import type { Featurizer } from "../../embedder/featurizer.ts";
import { StoredBag } from "../../embedder/stored-bag.ts";
import { WordVectors } from "../../embedder/word-vectors.ts";
import { KeyTable } from "../../hashing/key-table.ts";
import { floatsOf, int8sOf, type Tensors } from "../../onnx/tensor.ts";
import type { Tokenized } from "../../text/tokenizer.ts";
import { WINDOW } from "../../text/windows.ts";
import { probabilitiesOf } from "./branches.ts";
import { type Abstention, type ClassesHead, centroidNames, ngramNames } from "./head.ts";
import { forEachNgram } from "./ngrams.ts";

/** Scales a vector to length 1 in place, unless it is all zeros. */
function normalise(vector: Float32Array): Float32Array {
  const length = Math.hypot(...vector) || 1;
  for (let i = 0; i < vector.length; i++) vector[i] /= length;
  return vector;
}

/** Gives a text a vector from the pretrained tables alone. Training has not bent those towards its own classes. */
export class PretrainedMeans {
  readonly width: number;
  private readonly pieces: StoredBag | undefined;
  private readonly vectors: WordVectors;

  constructor(
    private readonly featurizer: Featurizer,
    tensors: Tensors,
  ) {
    const { bags, vectorWidth } = featurizer.spec;
    const pieces = bags.find(({ keys, frozen }) => frozen && keys === PIECE_KEYS);
    this.pieces = pieces && new StoredBag(pieces, tensors);
    this.vectors = new WordVectors(tensors);
    this.width = vectorWidth + (pieces?.width ?? 0);
  }

  /** The direction of the mean of the tokens in the text's first window, as seen from `centre`. */
  directionOf(source: Tokenized, centre?: Float32Array): Float32Array {
    const { slots, vectorWidth } = this.featurizer.spec;
    const { ids } = this.featurizer.batchOf([{ source, from: 0, to: Math.min(WINDOW, source.tokens.starts.length) }]);
    const [sum, word] = [new Float32Array(this.width), new Float32Array(vectorWidth)];
    for (let token = 0; token < ids.length; token += slots) {
      this.vectors.write(ids[token], word, 0);
      for (let i = 0; i < vectorWidth; i++) sum[i] += word[i];
      this.pieces?.add(ids, token, sum, vectorWidth);
    }
    normalise(sum);
    return centre ? normalise(sum.map((value, i) => value - centre[i])) : sum;
  }
}

/** A signal that cannot be had is NaN, and counts as its mean. */
export const familiarityOf = (
  signals: readonly number[],
  { means, deviations }: Omit<Abstention, "threshold">,
): number =>
  signals.reduce((sum, signal, i) => sum + (deviations[i] > 0 ? (signal - means[i]) / deviations[i] || 0 : 0), 0);

export class Signals {
  private readonly means: PretrainedMeans;
  private readonly centre: Float32Array;
  private readonly centroids: Int8Array;
  private readonly keys: KeyTable;
  private readonly idf: Uint8Array;
  /** What a word counts for that the model has no key for. */
  private readonly rarest: number;

  constructor(
    private readonly head: ClassesHead,
    { featurizer, tensors }: { readonly featurizer: Featurizer; readonly tensors: Tensors },
  ) {
    const { centre, table } = centroidNames(head);
    this.means = new PretrainedMeans(featurizer, tensors);
    this.centre = tensors[centre] ? floatsOf(tensors[centre]) : new Float32Array();
    this.centroids = tensors[table] ? int8sOf(tensors[table]) : new Int8Array();
    this.keys = new KeyTable(tensors[ngramNames(head).keys].bytes);
    this.idf = tensors[ngramNames(head).idf].bytes;
    this.rarest = this.idf.reduce((most, one) => Math.max(most, one), 1);
  }

  /** The best class's logit, the log of its probability, the text's cosine with its centroid, and the share of known words. */
  of(source: Tokenized, logits: Float32Array): number[] {
    const best = logits.indexOf(Math.max(...logits));
    const probability = probabilitiesOf(logits, this.head.threshold !== undefined)[best];
    return [logits[best], Math.log(probability + 1e-9), this.cosine(source, best), this.coverage(source)];
  }

  private cosine(source: Tokenized, label: number): number {
    const { length } = this.centre;
    const centroid = this.centroids.subarray(label * length, (label + 1) * length);
    const direction = this.means.directionOf(source, this.centre);
    return centroid.reduce((sum, value, i) => sum + value * direction[i], 0) / Math.hypot(...centroid);
  }

  /** Words are weighted by the square of their IDF, as in the length of a TF-IDF vector. */
  private coverage(source: Tokenized): number {
    let [known, all, token] = [0, 0, -1];
    forEachNgram(source, (key, _, last) => {
      // A token's first key is that of its word.
      if (last === token) return;
      token = last;
      const row = this.keys.rowOf(key);
      all += (row > 0 ? this.idf[row] : this.rarest) ** 2;
      if (row > 0) known += this.idf[row] ** 2;
    });
    return known / all;
  }
}
