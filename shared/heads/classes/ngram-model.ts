import { smallFloats } from "../../kernels/slab.ts";
import { Workspace } from "../../kernels/workspace.ts";
import { scaleName } from "../../network/parameter.ts";
import { floatsOf, type Tensors } from "../../onnx/tensor.ts";
import type { Tokenized } from "../../text/tokenizer.ts";
import { type ClassesHead, ngramNames } from "./head.ts";
import { NgramIndex } from "./ngrams.ts";

/** A classifier's linear model over n-grams, with its table in a wasm memory of its own. */
export class NgramModel {
  private readonly space = new Workspace();
  private readonly index: NgramIndex;
  private readonly table: number;
  /** Absent while the trainer scores a table that is not yet quantised. */
  private readonly scales: Float32Array | undefined;

  constructor(
    private readonly head: ClassesHead,
    tensors: Tensors,
    cachedTokens?: number,
  ) {
    const name = ngramNames(head).table;
    const scales = tensors[scaleName({ name })];
    this.index = new NgramIndex(head, tensors, cachedTokens);
    this.table = this.space.copy(tensors[name].bytes);
    this.scales = scales && floatsOf(scales);
  }

  /** Each label's score. */
  score(source: Tokenized): Float32Array {
    const { space, table, scales } = this;
    const { length: labels } = this.head.labels;
    const bag = this.index.borrowBagOf(source);
    const count = bag.rows.length;
    return space.scoped(() => {
      const rows = space.copy(bag.rows);
      const weights = space.copy(bag.weights);
      const sums = scales ? space.allocate(labels * 4) : space.zeros(labels * 4);
      if (scales) space.kernels.int8Bag(table, labels, rows, weights, count, sums);
      else space.kernels.embeddingBag(table, labels, rows, space.zeros(count * 4), weights, count, sums);
      const scores = smallFloats(labels);
      const { floats } = space;
      for (let label = 0; label < labels; label++) scores[label] = floats[(sums >> 2) + label] * (scales?.[label] ?? 1);
      return scores;
    });
  }
}
