import * as tf from "@tensorflow/tfjs-core";
import { embed } from "./embedder.ts";
import { denseOf, type Pass } from "./pass.ts";
import type { Inputs } from "./shard.ts";
import { encodePieces } from "./transformer.ts";

/** What the heads read, [tokens, width]: the last layer's states, or the embeddings if there is no encoder. */
export function encode(pass: Pass, inputs: Inputs): tf.Tensor2D {
  const { pieces, bags } = inputs;
  if (pass.spec.tuning && pieces) return encodePieces(pass, pass.spec.tuning, { pieces, bags });
  const { ops, drop } = pass;
  const { encoder } = pass.spec;
  const { learned, frozen } = embed(pass, inputs);
  const embeddings = [learned, frozen].filter((part) => part !== undefined);
  if (!encoder) return embeddings.length > 1 ? tf.concat(embeddings, 1) : embeddings[0];

  let states = new Array<tf.Tensor2D>(encoder.directions).fill(embeddings[0]);
  encoder.stack.forEach((directions, layer) => {
    if (layer > 0 && !encoder.independent) states.fill(tf.concat(states, 1));
    states = directions.map(({ input, recurrent, backwards }, direction) => {
      const state = ops.recurrent(states[direction], {
        cell: encoder.cell,
        input: denseOf(pass, input),
        recurrent: denseOf(pass, recurrent),
        lengths: inputs.lengths,
        backwards,
        frozen: layer === 0 ? embeddings[1] : undefined,
      });
      // A head applies dropout to its own input, since a classifier must pool first.
      return layer < encoder.layers - 1 ? drop(state, "dropout") : state;
    });
  });
  return tf.concat(encoder.skip ? [...states, ...embeddings] : states, 1);
}
