import type { Random } from "../random.ts";
import { softmax } from "../softmax.ts";

/** The softmax kernel gives a banned token not 0, but less than this. */
export const NEGLIGIBLE = 1e-30;
/** Below this temperature, only the likeliest token has any chance. */
const COLDEST = 1e-4;

/** The places of the `count` largest values above `floor`, the largest first. It sorts only those that might be. */
export function largest(values: Float32Array, count: number, floor = 0): number[] {
  const found: number[] = [];
  let least = floor;
  const prune = (): void => {
    found.sort((a, b) => values[b] - values[a] || a - b);
    if (found.length < count) return;
    found.length = count;
    least = values[found[count - 1]];
  };
  for (let i = 0; i < values.length; i++) if (values[i] > least && found.push(i) >= 2 * count) prune();
  prune();
  return found;
}

export interface Sampling {
  readonly temperature: number;
  readonly topK: number;
  readonly topP: number;
}

const sumOf = (ids: readonly number[], values: Float32Array): number => ids.reduce((sum, id) => sum + values[id], 0);

/** The tokens that top-k leaves, and of those the fewest that hold the share `topP` of their probability. */
function candidatesOf(probabilities: Float32Array, { topK, topP }: Sampling): number[] {
  const { length } = probabilities;
  if (topK === 0 && topP === 1) return Array.from(probabilities.keys()).filter((id) => probabilities[id] > NEGLIGIBLE);
  // All the tokens below this hold less than the nucleus leaves out, so they need not be sorted.
  const floor = topK > 0 ? NEGLIGIBLE : (1 - topP) / (2 * length);
  const ranked = largest(probabilities, topK || length, floor);
  let left = topP * (topK > 0 ? sumOf(ranked, probabilities) : 1);
  let count = 0;
  do left -= probabilities[ranked[count++]];
  while (left > 0 && count < ranked.length);
  return ranked.slice(0, count);
}

/** Draws a token by its score, which it overwrites. */
export function sample(scores: Float32Array, sampling: Sampling, random: Random): number {
  if (sampling.temperature < COLDEST) return largest(scores, 1, Number.NEGATIVE_INFINITY)[0];
  for (let i = 0; i < scores.length; i++) scores[i] /= sampling.temperature;
  softmax(scores);
  const candidates = candidatesOf(scores, sampling);
  let left = random.float() * sumOf(candidates, scores);
  for (const id of candidates) {
    left -= scores[id];
    if (left < 0) return id;
  }
  return candidates[0];
}
