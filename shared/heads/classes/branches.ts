import { smallFloats } from "../../kernels/slab.ts";
import { softmax } from "../../kernels/softmax.ts";
import { readText } from "../../text/read.ts";
import type { Tokenized } from "../../text/tokenizer.ts";
import { runsOf, type Window, windowsOf } from "../../text/windows.ts";
import type { Runtime } from "../kind.ts";
import type { ClassesHead } from "./head.ts";
import { NgramModel } from "./ngram-model.ts";

/** A text with each label's score from each branch. */
export interface Scored extends Tokenized {
  readonly network: Float32Array;
  readonly ngrams: Float32Array;
}

/** The two branches of a classifier: the network, and a linear model over n-grams. */
export class Branches {
  private readonly ngrams: NgramModel;

  constructor(
    private readonly head: ClassesHead,
    private readonly runtime: Runtime,
  ) {
    this.ngrams = new NgramModel(head, runtime.tensors, runtime.network.cachedTokens);
  }

  /** The network's scores for a long text are the mean over its windows, weighted by their lengths. */
  async score(texts: readonly string[]): Promise<Scored[]> {
    const { featurizer, network, context } = this.runtime;
    const { length: labels } = this.head.labels;
    const windows: Window<Scored>[] = [];
    const scored = texts.map((source): Scored => {
      const { text, tokens } = readText(source, featurizer.spec.cuts);
      const one = { text, tokens, network: smallFloats(labels), ngrams: this.scoreNgrams({ text, tokens }) };
      for (const window of windowsOf(one, 0, tokens.starts.length, 0)) windows.push(window);
      return one;
    });
    for (const run of runsOf(windows)) {
      const batch = featurizer.batchOf(run);
      const scores = (await network.run(context ? { ...batch, context: await context(run) } : batch))[this.head.name];
      run.forEach(({ source, from, to }, i) => {
        const share = (to - from) / source.tokens.starts.length;
        for (let label = 0; label < labels; label++) source.network[label] += share * scores[i * labels + label];
      });
    }
    return scored;
  }

  scoreNgrams(source: Tokenized): Float32Array {
    return this.ngrams.score(source);
  }
}

export function logitsOf({ network, ngrams }: Scored, { blend }: ClassesHead): Float32Array {
  const logits = smallFloats(network.length);
  for (let i = 0; i < logits.length; i++)
    logits[i] = blend.network * network[i] + blend.ngrams * ngrams[i] + blend.bias;
  return logits;
}

/** Each label's probability. They add up to 1, unless the model is multi-label. */
export function probabilitiesOf(logits: Float32Array, multiLabel: boolean): Float32Array {
  const scores = smallFloats(logits.length);
  scores.set(logits);
  if (!multiLabel) softmax(scores);
  else for (let i = 0; i < scores.length; i++) scores[i] = 1 / (1 + Math.exp(-scores[i]));
  return scores;
}
