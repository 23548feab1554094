import * as tf from "@tensorflow/tfjs-core";
import { fusedLoss } from "../fused.ts";
import type { GoldPaths } from "../operations.ts";
import type { Heap } from "./heap.ts";

export function crossEntropy(heap: Heap, scores: tf.Tensor2D, gold: Int32Array): tf.Scalar {
  return fusedLoss([scores], () => {
    const dScores = heap.empty(scores.shape);
    const total = heap.kernels.crossEntropy(heap.at(scores), heap.upload(gold), ...scores.shape, heap.at(dScores));
    return [tf.scalar(total), dScores];
  });
}

/** The kernel knows which transitions are legal from the order of the tags. */
export function crfLoss(heap: Heap, scores: tf.Tensor2D, transitions: tf.Tensor2D, gold: GoldPaths): tf.Scalar {
  return fusedLoss([scores, transitions], () => {
    const { kernels } = heap;
    const states = transitions.shape[0];
    const labels = (states - 2) / 4;
    const table = heap.scratch(kernels.crfTableSize(labels, false));
    kernels.crfTable(labels, heap.at(transitions), states * 4, table);
    const work = heap.scratch(kernels.crfWorkSize(labels, Math.max(...gold.lengths)));
    const tags = heap.upload(gold.tags);
    const dScores = heap.empty(scores.shape);
    const dTransitions = heap.zeros(transitions.shape);
    let total = 0;
    let first = 0;
    for (const length of gold.lengths) {
      const [from, to] = [scores, dScores].map((matrix) => heap.at(matrix) + first * (states - 1) * 4);
      total += kernels.crfLoss(table, from, tags + first * 4, length, work, to, heap.at(dTransitions));
      first += length;
    }
    return [tf.scalar(total), dScores, dTransitions];
  });
}
