import type { Random } from "../random.ts";
import { softmax } from "../softmax.ts";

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

/** Draws a token by its score, which it overwrites. Top-p applies to what top-k leaves. */
export function sample(scores: Float32Array, { temperature, topK, topP }: Sampling, random: Random): number {
  if (temperature < 1e-4) return largest(scores, 1, Number.NEGATIVE_INFINITY)[0];
  for (let i = 0; i < scores.length; i++) scores[i] /= temperature;
  softmax(scores);
  // What is less likely than this can be neither in the nucleus nor, all together, ever drawn.
  const floor = Math.max(topK > 0 ? 0 : 1 - topP, 1e-7) / scores.length;
  const everything = topK === 0 && topP === 1;
  const candidates = everything ? scores.keys() : largest(scores, topK || scores.length, floor / 2);
  const limit = topP * (topK > 0 ? [...candidates].reduce((sum, id) => sum + scores[id], 0) : 1);

  const kept: number[] = [];
  let total = 0;
  for (const id of candidates) {
    if (scores[id] <= floor / 2) continue;
    kept.push(id);
    total += scores[id];
    if (total >= limit) break;
  }
  let left = random.float() * total;
  for (const id of kept) {
    left -= scores[id];
    if (left < 0) return id;
  }
  return kept[kept.length - 1];
}
