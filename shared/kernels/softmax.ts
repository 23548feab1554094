import { commonSpace } from "./workspace.ts";

/** Turns scores into probabilities in place, and returns the logarithm of the sum of their exponentials. */
export function softmax(scores: Float32Array): number {
  const space = commonSpace();
  return space.scoped(() => {
    const at = space.copy(scores);
    const logSum = space.kernels.softmax(at, scores.length, at);
    scores.set(space.floats.subarray(at / 4, at / 4 + scores.length));
    return logSum;
  });
}
