import type { TokenIds } from "../../features/features.ts";
import { WordVectors } from "../../features/word-vectors.ts";
import { floatsOf, int8sOf, type Tensors } from "../../file/tensor.ts";
import type { Workspace } from "../../kernels/workspace.ts";
import type { Rows } from "./dense.ts";

/** Builds the first layer's input. Its two tables are most of a model, so they stay in the file's bytes. */
export class Embedding {
  private readonly vectors: WordVectors;
  private readonly table: Int8Array;
  private readonly scales: Float32Array;
  private readonly sums: Int32Array;

  constructor(
    private readonly space: Workspace,
    tensors: Tensors,
  ) {
    this.vectors = new WordVectors(tensors);
    this.table = int8sOf(tensors["features.table"]);
    this.scales = floatsOf(tensors["features.table.scale"]);
    this.sums = new Int32Array(this.scales.length);
  }

  /** For each token, the sum of its features' rows and then its word's vector. */
  apply({ words, features }: TokenIds): Rows {
    const { table, scales, sums } = this;
    const slots = features.length / words.length;
    const width = scales.length + this.vectors.width;
    const address = this.space.allocate(words.length * width * 4);
    const { floats } = this.space;
    for (let token = 0; token < words.length; token++) {
      for (let slot = 0; slot < slots; slot++) {
        const row = features[token * slots + slot] * sums.length;
        for (let i = 0; i < sums.length; i++) sums[i] += table[row + i];
      }
      for (let i = 0, at = address / 4 + token * width; i < sums.length; i++) {
        floats[at + i] = sums[i] * scales[i];
        sums[i] = 0;
      }
    }
    this.vectors.write(words, floats, address / 4 + scales.length, width);
    return { address, stride: width * 4 };
  }
}
