import { smallFloats } from "../../kernels/slab.ts";
import { softmax } from "../../kernels/softmax.ts";
import type { Outputs } from "../../network/batch.ts";
import type { Tokenized } from "../../text/tokenizer.ts";
import type { Window } from "../../text/windows.ts";
import { Branches, logitsOf, type Scored } from "../classes/branches.ts";
import { type Answerer, answererOf } from "../classes/classifier.ts";
import type { ClassesHead } from "../classes/head.ts";
import type { Runtime } from "../kind.ts";
import { ClassGuide } from "./class-guide.ts";
import type { ClassUsage } from "./head.ts";
import type { NarrowDecoder } from "./narrow-decoder.ts";
import type { TagSet } from "./tag-set.ts";

/** The classes of a tagger that has both heads. They come from the same runs of the network as its tags. */
export class TextClasses {
  readonly answer: Answerer;
  private readonly branches: Branches;
  private readonly guide: ClassGuide;

  constructor(
    private readonly head: ClassesHead,
    runtime: Runtime,
    tags: TagSet,
    usages: readonly ClassUsage[] = [],
    transitions?: Float32Array,
  ) {
    this.branches = new Branches(head, runtime);
    this.guide = new ClassGuide(tags, head.labels, usages, transitions);
    this.answer = answererOf(head, runtime);
  }

  /** A text's scores, before the network has read any of it. */
  begin({ text, tokens }: Tokenized): Scored {
    const ngrams = this.branches.scoreNgrams({ text, tokens });
    return { text, tokens, ngrams, network: smallFloats(ngrams.length) };
  }

  /**
   * Adds the scores of a window, which is this `sequence` of the outputs, and lets them inform its `emissions`, or gives the
   * decoder of the one class that they leave.
   */
  collect(
    scored: Scored,
    { from, to, first, last }: Window,
    outputs: Outputs,
    sequence: number,
    emissions: Float32Array,
  ): NarrowDecoder | undefined {
    const { name, labels, threshold } = this.head;
    const { text, tokens, ngrams } = scored;
    const logits = outputs[name];
    const share = (last - first) / tokens.starts.length;
    const network = share === 1 ? scored.network : smallFloats(labels.length);
    for (let label = 0; label < labels.length; label++) {
      network[label] = logits[sequence * labels.length + label];
      if (share < 1) scored.network[label] += share * network[label];
    }
    // Several classes are no distribution to take a mean over.
    if (threshold !== undefined) return undefined;
    const probabilities = logitsOf({ text, tokens, ngrams, network }, this.head);
    softmax(probabilities);
    const decoder = this.guide.decoderFor(probabilities, to - from);
    if (!decoder) this.guide.inform(emissions, probabilities);
    return decoder;
  }
}
