import * as tf from "@tensorflow/tfjs-core";
import { fused } from "../fused.ts";
import type { Recurrence } from "../operations.ts";
import { Packing } from "./packing.ts";
import type { Raw } from "./raw.ts";

// ONNX orders the gates input, output, forget, candidate. BlockLSTMV2 orders them input, forget, candidate, output.
const TO_TENSORFLOW = [0, 2, 3, 1];
const TO_ONNX = [0, 3, 1, 2];

/** A weight that shuts every gate, whatever the state says. */
const SHUT = -1e4;

/** TensorFlow copies each step whose input does not start on a multiple of this many floats. */
const ALIGNMENT = 16;

function reorder<T extends tf.Tensor>(gates: T, order: readonly number[]): T {
  const axis = gates.rank - 1;
  const parts = tf.split<T>(gates, 4, axis);
  const ordered = order.map((gate) => parts[gate]);
  return tf.concat(ordered, axis);
}

/**
 * The whole batch is one TensorFlow operation, and so is its gradient. That operation knows nothing of lengths, so a gap
 * between sequences is an input that shuts the gates: it leaves a state of zeros, and lets no gradient through.
 */
export function lstm(raw: Raw, x: tf.Tensor2D, layer: Recurrence): tf.Tensor2D {
  const { input, recurrent, frozen } = layer;
  const [inputs, hidden] = [input.weights.shape[0], recurrent.weights.shape[0]];
  const flags = ALIGNMENT - (inputs % ALIGNMENT);
  const packing = new Packing(layer.lengths, layer.backwards);
  const steps = raw.count(packing.steps);
  return fused([x, input.weights, input.bias, recurrent.weights, recurrent.bias], () => {
    const zeros = tf.fill([packing.sequences, hidden], 0);
    const noPeephole = tf.fill([hidden], 0);
    const tokens = tf.concat([x, ...(frozen ? [frozen] : []), tf.fill<tf.Rank.R2>([x.shape[0], flags], 0)], 1);
    const gap = tf.concat([tf.fill<tf.Rank.R2>([1, inputs], 0), tf.fill<tf.Rank.R2>([1, flags], 1)], 1);
    const weights = tf.concat([input.weights, tf.fill([flags, 4 * hidden], SHUT), recurrent.weights]);
    const operands = [
      packing.pad(tf.concat([tokens, gap])),
      zeros,
      zeros,
      reorder(weights, TO_TENSORFLOW),
      noPeephole,
      noPeephole,
      noPeephole,
      reorder(tf.add(input.bias, recurrent.bias), TO_TENSORFLOW),
    ];
    const trace = raw.run("BlockLSTMV2", [steps, ...operands], 7, { cell_clip: 0, use_peephole: false });
    return {
      value: packing.unpad(trace[6]),
      saved: [...operands, ...trace],
      gradient(dOut, saved) {
        const dStates = packing.spread(dOut);
        const all = [steps, ...saved, tf.zerosLike(dStates), dStates];
        const [dInputs, , , dWeights, , , , dBiases] = raw.run("BlockLSTMGradV2", all, 8, { use_peephole: false });
        const [dInputWeights, , dStateWeights] = tf.split(reorder(dWeights, TO_ONNX), [inputs, flags, hidden]);
        const dBias = reorder(dBiases, TO_ONNX);
        return [tf.slice(packing.unpad(dInputs), 0, x.shape), dInputWeights, dBias, dStateWeights, tf.clone(dBias)];
      },
    };
  });
}
