import type { TokenIds } from "../../features/features.ts";
import { WordVectors } from "../../features/word-vectors.ts";
import { floatsOf, int8sOf, type Tensors } from "../../file/tensor.ts";
import type { Workspace } from "../../kernels/workspace.ts";
import type { Rows } from "./dense.ts";

/** Builds the first layer's input. Its tables are most of a model, so they stay in the file's bytes. */
export class Embedding {
  private readonly vectors: WordVectors;
  private readonly table: Int8Array;
  private readonly scales: Float32Array;

  constructor(
    private readonly space: Workspace,
    tensors: Tensors,
  ) {
    this.vectors = new WordVectors(tensors);
    this.table = int8sOf(tensors["features.table"]);
    this.scales = floatsOf(tensors["features.table.scale"]);
  }

  /** For each of the chosen tokens, the sum of its features' rows and then its word's vector. */
  apply({ words, features }: TokenIds, tokens: readonly number[]): Rows {
    const { space, table, scales, vectors } = this;
    const width = scales.length;
    const stride = width + vectors.width;
    const address = space.allocate(tokens.length * stride * 4);
    const slots = features.length / words.length;
    const { floats } = space;
    for (let i = 0, at = address / 4; i < tokens.length; i++, at += stride) {
      // The width is a multiple of 4.
      for (let column = 0; column < width; column += 4) {
        let a = 0;
        let b = 0;
        let c = 0;
        let d = 0;
        for (let slot = tokens[i] * slots, end = slot + slots; slot < end; slot++) {
          const from = features[slot] * width + column;
          a += table[from];
          b += table[from + 1];
          c += table[from + 2];
          d += table[from + 3];
        }
        floats[at + column] = a * scales[column];
        floats[at + column + 1] = b * scales[column + 1];
        floats[at + column + 2] = c * scales[column + 2];
        floats[at + column + 3] = d * scales[column + 3];
      }
      vectors.writeOne(words[tokens[i]], floats, at + width);
    }
    return { address, stride: stride * 4 };
  }
}
