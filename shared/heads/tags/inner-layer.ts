import type { Outputs } from "../../network/batch.ts";
import { floatsOf, type Tensors } from "../../onnx/tensor.ts";
import type { ScoredSpan } from "../../text/schemes.ts";
import { Decoder } from "./decoder.ts";
import { transitionsName } from "./head.ts";
import { type InnerTagsHead, parentBiasName } from "./inner-head.ts";
import { TagSet } from "./tag-set.ts";

/** Where a window's emissions lie. */
export interface Emitted {
  readonly outputs: Outputs;
  /** Added to the number of a token in its text, it gives that token's row of the outputs. */
  readonly offset: number;
  /** Changes the emissions of tokens [from, to) before they are decoded. */
  adjust(emissions: Float32Array, from: number, to: number, tags: TagSet): void;
}

/** Finds the entities inside an entity. Only that entity's tokens are decoded, so most of a text costs nothing more. */
export class InnerLayer {
  private readonly decoder: Decoder;
  private readonly parentBias: Float32Array;
  private readonly below: InnerLayer | undefined;

  /** `heads` are this layer's, and then those of the layers below it. */
  constructor(
    private readonly heads: readonly InnerTagsHead[],
    tensors: Tensors,
  ) {
    const [head, ...deeper] = heads;
    const transitions = head.crf ? floatsOf(tensors[transitionsName(head)]) : undefined;
    this.decoder = new Decoder(new TagSet(head.labels), transitions);
    this.parentBias = floatsOf(tensors[parentBiasName(head)]);
    this.below = deeper.length > 0 ? new InnerLayer(deeper, tensors) : undefined;
  }

  /** The spans at every depth inside `parent`, each before those inside it. `around` are the parent's own ancestors. */
  inside(parent: ScoredSpan, emitted: Emitted, around: readonly ScoredSpan[] = []): ScoredSpan[] {
    const { decoder, parentBias, below } = this;
    const [{ name, parents }] = this.heads;
    const row = parents.indexOf(parent.label);
    if (row < 0) return [];
    const { size } = decoder.tags;
    const { outputs, offset } = emitted;
    const emissions = outputs[name].subarray((offset + parent.start) * size, (offset + parent.end) * size);
    for (let at = 0; at < emissions.length; at += size) {
      for (let tag = 0; tag < size; tag++) emissions[at + tag] += parentBias[row * size + tag];
    }
    emitted.adjust(emissions, parent.start, parent.end, decoder.tags);
    const ancestors = [...around, parent];
    const found: ScoredSpan[] = [];
    for (const { start, end, label, score } of decoder.decode(emissions)) {
      const span = { start: parent.start + start, end: parent.start + end, label, score };
      if (ancestors.some((one) => one.start === span.start && one.end === span.end && one.label === label)) continue;
      found.push(span, ...(below?.inside(span, emitted, ancestors) ?? []));
    }
    return found;
  }
}
