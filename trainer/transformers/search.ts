// Sampling and beam search. Both follow Python's `generate`.

import { type Sampling, sample } from "../../shared/heads/language/sampling.ts";
import { largest } from "../../shared/kernels/largest.ts";
import { softmax } from "../../shared/kernels/softmax.ts";
import type { Random } from "../../shared/random.ts";
import type { GenerationConfig } from "./config.ts";
import type { Decoding } from "./decoding.ts";

export interface Choice {
  readonly id: number;
  readonly logProbability: number;
}

/** What limits the choices. */
export interface Constraints extends GenerationConfig {
  /** What the decoder has read before it writes. */
  readonly prompt: readonly number[];
  readonly minTokens: number;
  readonly maxTokens: number;
}

const BANNED = Number.NEGATIVE_INFINITY;

export const endsOf = ({ eos_token_id = [] }: GenerationConfig): number[] => [eos_token_id].flat();

/** The logarithm of each next piece's probability, or `BANNED`. It overwrites `scores`. */
function allowed(scores: Float32Array, written: readonly Choice[], constraints: Constraints): Float32Array {
  const { prompt, minTokens, maxTokens, no_repeat_ngram_size: size = 0 } = constraints;
  const last = written.length === maxTokens - 1 ? constraints.forced_eos_token_id : undefined;
  const forced = last ?? (prompt.length + written.length === 1 ? constraints.forced_bos_token_id : undefined);
  if (forced !== undefined) return scores.fill(BANNED).fill(0, forced, forced + 1);

  const logSum = softmax(scores.slice());
  for (let id = 0; id < scores.length; id++) scores[id] -= logSum;
  if (written.length < minTokens) for (const end of endsOf(constraints)) scores[end] = BANNED;
  if (size === 0) return scores;
  const ids = [...prompt, ...written.map(({ id }) => id)];
  const tail = ids.slice(ids.length - size + 1);
  for (let at = 0; at + size <= ids.length; at++) {
    if (tail.every((id, i) => ids[at + i] === id)) scores[ids[at + size - 1]] = BANNED;
  }
  return scores;
}

/** Samples one piece after another, for as long as the caller asks. */
export async function* sampled(
  start: Decoding,
  constraints: Constraints,
  sampling: Sampling,
  random: Random,
): AsyncGenerator<Choice> {
  const written: Choice[] = [];
  for (let decoding = start; ; ) {
    const scores = allowed(decoding.scores(0), written, constraints);
    const id = sample(scores.slice(), sampling, random);
    written.push({ id, logProbability: scores[id] });
    yield written[written.length - 1];
    decoding = await decoding.next([[id]]);
  }
}

interface Beam {
  readonly written: readonly Choice[];
  readonly sum: number;
  /** The row of the decoder that it goes on from. */
  readonly parent: number;
}

/** Beam search: keeps the `width` most probable prefixes at each step. Gives that many whole texts, the best first. */
export async function beamSearch(
  start: Decoding,
  constraints: Constraints,
  width: number,
): Promise<(readonly Choice[])[]> {
  const { maxTokens, length_penalty = 1, early_stopping } = constraints;
  const ends = endsOf(constraints);
  const lastOf = ({ written }: Beam): number => written[written.length - 1].id;
  const isOver = (beam: Beam): boolean => beam.written.length === maxTokens || ends.includes(lastOf(beam));
  const normalisedScore = ({ sum, written }: Beam): number => sum / written.length ** length_penalty;
  let live: Beam[] = [{ written: [], sum: 0, parent: 0 }];
  let finished: Beam[] = [];
  for (let decoding = start; ; ) {
    const longer = live.flatMap(({ written, sum }, parent) => {
      const scores = allowed(decoding.scores(parent), written, constraints);
      return largest(scores, width + ends.length, BANNED).map((id) => ({
        written: [...written, { id, logProbability: scores[id] }],
        sum: sum + scores[id],
        parent,
      }));
    });
    longer.sort((a, b) => b.sum - a.sum);
    finished = [...finished, ...longer.slice(0, width).filter(isOver)]
      .sort((a, b) => normalisedScore(b) - normalisedScore(a))
      .slice(0, width);
    live = longer.filter((beam) => !isOver(beam)).slice(0, width);
    const worst = finished[width - 1];
    if (
      live.length === 0 ||
      (worst && (early_stopping === true || normalisedScore(live[0]) <= normalisedScore(worst)))
    ) {
      return finished.map(({ written }) => written);
    }
    decoding = await decoding.next(
      live.map((beam) => [lastOf(beam)]),
      live.map(({ parent }) => parent),
    );
  }
}
