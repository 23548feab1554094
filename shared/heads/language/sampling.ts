import { largest } from "../../kernels/largest.ts";
import { smallFloats } from "../../kernels/slab.ts";
import { softmax } from "../../kernels/softmax.ts";
import type { Random } from "../../random.ts";
import { Ranking } from "./ranking.ts";

/** The softmax kernel gives a banned token not 0, but less than this. */
export const NEGLIGIBLE = 1e-30;
/** Below this temperature, decoding is greedy. */
const COLDEST = 1e-4;
/** Up to this top-k, a heap finds the tokens sooner than a ranking of the whole vocabulary. */
const MOST_BY_HEAP = 100;

export interface Sampling {
  readonly temperature: number;
  readonly topK: number;
  readonly topP: number;
}

/** Inverse transform sampling, over the tokens in the order of their ids. */
function drawFromAll(probabilities: Float32Array, random: Random): number {
  let total = 0;
  for (let id = 0; id < probabilities.length; id++) total += probabilities[id];
  let left = random.float() * total;
  let drawn = 0;
  for (let id = 0; id < probabilities.length && left >= 0; id++) {
    if (!(probabilities[id] > NEGLIGIBLE)) continue;
    left -= probabilities[id];
    drawn = id;
  }
  return drawn;
}

/** Applies the temperature, top-k and then top-p (nucleus sampling), in time linear in the number of scores. */
function draw(scores: Float32Array, { temperature, topK, topP }: Sampling, random: Random): number {
  const probabilities = smallFloats(scores.length);
  for (let id = 0; id < scores.length; id++) probabilities[id] = scores[id] / temperature;
  softmax(probabilities);
  if (topK === 0 && topP === 1) return drawFromAll(probabilities, random);
  const ranking = new Ranking(scores, probabilities, NEGLIGIBLE);
  const top = ranking.prefix((count) => topK > 0 && count >= topK);
  const nucleus = ranking.prefix((count, mass) => count >= top.count || mass >= topP * top.mass);
  const point = random.float() * nucleus.mass;
  return ranking.prefix((count, mass) => count >= nucleus.count || mass > point).last;
}

/** Draws a token by its score. */
export function sample(scores: Float32Array, sampling: Sampling, random: Random): number {
  const { temperature, topK, topP } = sampling;
  if (temperature < COLDEST) return largest(scores, 1, Number.NEGATIVE_INFINITY)[0];
  if (topK === 0 || topK > MOST_BY_HEAP) return draw(scores, sampling, random);
  const ids = largest(scores, topK, Number.NEGATIVE_INFINITY);
  return ids[draw(new Float32Array(ids.map((id) => scores[id])), { temperature, topK: 0, topP }, random)];
}
