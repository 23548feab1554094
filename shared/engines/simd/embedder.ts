import type { EmbedderSpec } from "../../embedder/embedder.ts";
import { StoredBag } from "../../embedder/stored-bag.ts";
import { WordVectors } from "../../embedder/word-vectors.ts";
import type { Workspace } from "../../kernels/workspace.ts";
import type { Tensors } from "../../onnx/tensor.ts";
import type { Rows } from "./dense.ts";

/** Embeds tokens. Its tables are most of a model, so they stay in the file's bytes. */
export class Embedder {
  private readonly bags: StoredBag[];
  private readonly vectors: WordVectors;

  constructor(
    private readonly space: Workspace,
    readonly spec: EmbedderSpec,
    tensors: Tensors,
  ) {
    this.bags = spec.bags.map((bag) => new StoredBag(bag, tensors, space));
    this.vectors = new WordVectors(tensors);
  }

  /** The embeddings of the chosen tokens, or of all. */
  apply(ids: Int32Array, chosen?: readonly number[]): Rows {
    const { space, bags, vectors } = this;
    const { slots, outputWidth, vectorWidth } = this.spec;
    const count = chosen?.length ?? ids.length / slots;
    const address = space.zeros(count * outputWidth * 4);
    const { floats } = space;
    for (const token of chosen ?? []) {
      for (const bag of bags) bag.prefetch(ids, token * slots);
      vectors.prefetch(ids[token * slots]);
    }
    for (let i = 0, at = address / 4; i < count; i++, at += outputWidth) {
      const token = (chosen ? chosen[i] : i) * slots;
      for (const bag of bags) bag.addAt(ids, token, (at + bag.spec.column) * 4);
      vectors.write(ids[token], floats, at + outputWidth - vectorWidth);
    }
    return { address, stride: outputWidth * 4, count };
  }
}
