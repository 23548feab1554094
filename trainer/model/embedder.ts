import * as tf from "@tensorflow/tfjs-core";
import type { Pass } from "./pass.ts";
import { type Inputs, tokensIn } from "./shard.ts";

/** The tokens' embeddings, [tokens, width], in two parts so that the second needs no gradient. One may be absent. */
export interface Embeddings {
  readonly learned?: tf.Tensor2D;
  /** A base's pieces, each word's vector, and then a transformer's state. */
  readonly frozen?: tf.Tensor2D;
}

/** Columns [from, to) of what the tables that are not trained give. No table may lie across either end. */
function storedColumns(pass: Pass, { lengths, ids, context }: Inputs, from: number, to: number): tf.Tensor2D {
  const { slots, outputWidth, vectorWidth, transformer } = pass.spec.embedder;
  const bags = pass.frozenBags.filter(({ spec }) => spec.column >= from && spec.column < to);
  const [count, width, more] = [tokensIn(lengths), to - from, transformer?.width ?? 0];
  function fill(values: Float32Array): void {
    for (let token = 0, at = 0; token < count; token++, at += width) {
      for (const bag of bags) bag.add(ids, token * slots, values, at + bag.spec.column - from);
      if (to < outputWidth) continue;
      pass.vectors.write(ids[token * slots], values, at + width - more - vectorWidth);
      if (context) values.set(context.subarray(token * more, (token + 1) * more), at + width - more);
    }
  }
  if (pass.ops.filled) return pass.ops.filled([count, width], fill);
  const values = new Float32Array(count * width);
  fill(values);
  return tf.tensor2d(values, [count, width]);
}

export function embed(pass: Pass, inputs: Inputs): Embeddings {
  const { ops, weights, drop } = pass;
  const { bags, frozen: fromBase, outputWidth } = pass.spec.embedder;
  const pooled = bags
    .filter(({ frozen }) => !frozen)
    .map(({ table: { name } }) => ops.embeddingBag(weights[name], inputs.bags[name], tokensIn(inputs.lengths)));
  let learned: tf.Tensor2D | undefined = pooled.length > 1 ? tf.concat(pooled, 1) : pooled[0];
  const split = learned?.shape[1] ?? 0;
  // What is learned beside a base's features is added to them.
  if (learned && fromBase) learned = tf.add<tf.Tensor2D>(learned, storedColumns(pass, inputs, 0, split));
  const frozen = split < outputWidth ? storedColumns(pass, inputs, split, outputWidth) : undefined;
  return { frozen: frozen && drop(frozen, "embeddingDropout"), learned: learned && drop(learned, "embeddingDropout") };
}
