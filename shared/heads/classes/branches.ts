import { softmax } from "../../kernels/softmax.ts";
import { scaleName } from "../../network/parameter.ts";
import { floatsOf, int8sOf } from "../../onnx/tensor.ts";
import { readText } from "../../text/read.ts";
import type { Tokenized } from "../../text/tokenizer.ts";
import { runsOf, windowsOf } from "../../text/windows.ts";
import type { Runtime } from "../kind.ts";
import { type ClassesHead, ngramNames } from "./head.ts";
import { NgramIndex } from "./ngrams.ts";

/** A text with each label's score from each branch. */
export interface Scored extends Tokenized {
  readonly network: Float32Array;
  readonly ngrams: Float32Array;
}

/** The two branches of a classifier: the network, and a linear model over n-grams. */
export class Branches {
  private readonly index: NgramIndex;
  private readonly table: Int8Array | Float32Array;
  private readonly scales: Float32Array;

  constructor(
    private readonly head: ClassesHead,
    private readonly runtime: Runtime,
  ) {
    const { tensors } = runtime;
    const name = ngramNames(head).table;
    const [table, scale] = [tensors[name], tensors[scaleName({ name })]];
    this.index = new NgramIndex(head, tensors);
    // The trainer scores a table that is not yet quantised.
    this.table = scale ? int8sOf(table) : floatsOf(table);
    this.scales = scale ? floatsOf(scale) : new Float32Array(table.shape[1]).fill(1);
  }

  /** The network's scores for a long text are the mean over its windows, weighted by their lengths. */
  async score(texts: readonly string[]): Promise<Scored[]> {
    const { featurizer, network } = this.runtime;
    const labels = this.scales.length;
    const scored = texts.map((source): Scored => {
      const { text, tokens } = readText(source, featurizer.spec.cuts);
      return { text, tokens, network: new Float32Array(labels), ngrams: this.scoreNgrams({ text, tokens }) };
    });
    for (const run of runsOf(scored.flatMap((source) => [...windowsOf(source, 0, source.tokens.starts.length, 0)]))) {
      const scores = (await network.run(featurizer.batchOf(run)))[this.head.name];
      run.forEach(({ source, from, to }, i) => {
        const share = (to - from) / source.tokens.starts.length;
        for (let label = 0; label < labels; label++) source.network[label] += share * scores[i * labels + label];
      });
    }
    return scored;
  }

  scoreNgrams(source: Tokenized): Float32Array {
    const { table, scales } = this;
    const { rows, weights } = this.index.bagOf(source);
    const sums = new Float32Array(scales.length);
    const labels = sums.length;
    let i = 0;
    // With many labels, most of the time goes into updating the sums, so four rows are added at once.
    for (; i + 4 <= rows.length; i += 4) {
      const [a, b, c, d] = [rows[i] * labels, rows[i + 1] * labels, rows[i + 2] * labels, rows[i + 3] * labels];
      const [p, q, r, s] = [weights[i], weights[i + 1], weights[i + 2], weights[i + 3]];
      for (let k = 0; k < labels; k++) {
        sums[k] += p * table[a + k] + q * table[b + k] + (r * table[c + k] + s * table[d + k]);
      }
    }
    for (; i < rows.length; i++) for (let k = 0; k < labels; k++) sums[k] += weights[i] * table[rows[i] * labels + k];
    for (let k = 0; k < labels; k++) sums[k] *= scales[k];
    return sums;
  }
}

export const logitsOf = ({ network, ngrams }: Scored, { blend }: ClassesHead): Float32Array =>
  network.map((score, label) => blend.network * score + blend.ngrams * ngrams[label] + blend.bias);

/** Each label's probability. They add up to 1, unless the model is multi-label. */
export function probabilitiesOf(logits: Float32Array, multiLabel: boolean): Float32Array {
  if (multiLabel) return logits.map((score) => 1 / (1 + Math.exp(-score)));
  const scores = logits.slice();
  softmax(scores);
  return scores;
}
