import * as tf from "@tensorflow/tfjs-core";
import { fusedLoss } from "../fused.ts";
import type { Device } from "./device.ts";
import { GROUP_SUM, type Kernel, reduction } from "./kernel.ts";

/** A workgroup for each row. */
const CROSS_ENTROPY = {
  name: "cross-entropy",
  reads: { scores: "f32", gold: "u32" },
  writes: { losses: "f32", dScores: "f32" },
  numbers: { classes: "u32" },
  code: /* wgsl */ `${GROUP_SUM} ${reduction("groupMax", "max(a, b)")}
    fn run(row: u32, lane: u32) {
      let first = row * given.classes;
      let end = first + given.classes;
      var top = LOWEST;
      for (var at = first + lane; at < end; at += LANES) { top = max(top, scores[at]); }
      top = groupMax(lane, top);
      var sum = 0f;
      for (var at = first + lane; at < end; at += LANES) { sum += exp(scores[at] - top); }
      sum = groupSum(lane, sum);
      let right = first + gold[row];
      for (var at = first + lane; at < end; at += LANES) { dScores[at] = exp(scores[at] - top) / sum - f32(at == right); }
      if (lane == 0) { losses[row] = top - scores[right] + log(sum); }
    }`,
} as const satisfies Kernel;

export function crossEntropy(device: Device, scores: tf.Tensor2D, gold: Int32Array): tf.Scalar {
  const [rows, classes] = scores.shape;
  return fusedLoss([scores], () => {
    const [losses, dScores] = [device.empty([rows, 1]), device.empty(scores.shape)];
    device.dispatch(CROSS_ENTROPY, rows, { scores, gold, losses, dScores, classes });
    return [tf.sum(losses), dScores];
  });
}
