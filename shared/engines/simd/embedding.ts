import type { TokenIds } from "../../features/features.ts";
import { WordVectors } from "../../features/word-vectors.ts";
import type { Tensors } from "../../file/tensor.ts";
import type { Workspace } from "../../kernels/workspace.ts";
import type { Rows } from "./dense.ts";

/** Builds the first layer's input. The word table is most of a model, so it stays in the file's bytes. */
export class Embedding {
  private readonly vectors: WordVectors;
  private readonly table: number;
  private readonly scales: number;
  private readonly width: number;

  constructor(
    private readonly space: Workspace,
    tensors: Tensors,
  ) {
    this.vectors = new WordVectors(tensors);
    this.table = space.copy(tensors["features.table"].bytes);
    this.scales = space.copy(tensors["features.table.scale"].bytes);
    this.width = tensors["features.table"].shape[1];
  }

  /** For each token, the sum of its features' rows and then its word's vector. */
  apply({ words, features }: TokenIds): Rows {
    const { space, table, scales, width } = this;
    const stride = (width + this.vectors.width) * 4;
    const address = space.allocate(words.length * stride);
    const slots = features.length / words.length;
    space.kernels.sumFeatures(table, scales, width, space.copy(features), slots, words.length, address, stride);
    this.vectors.write(words, space.floats, address / 4 + width, stride / 4);
    return { address, stride };
  }
}
