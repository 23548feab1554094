import type { ScoredSpan } from "../../text/schemes.ts";
import type { Decoder } from "./decoder.ts";
import type { TagSet } from "./tag-set.ts";

/** A token that is less likely than this to lie in an entity is not listed. */
const FLOOR = 0.01;

/** From this score on, a token's label is worth a second pass over the window. */
const WORTH_A_PASS = 0.1;

/** The label whose candidates are likeliest at a token, if it has any. */
function likeliestAt(token: number, candidates: readonly ScoredSpan[]): string | undefined {
  const sums = new Map<string, number>();
  for (const { start, end, label, score } of candidates) {
    if (start <= token && token < end) sums.set(label, (sums.get(label) ?? 0) + score);
  }
  return [...sums].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** The label whose entity of one token has the highest emission. It is a guess, since it leaves out the transitions. */
function guessAt(token: number, emissions: Float32Array, tags: TagSet): string {
  const emissionOf = (label: string): number => emissions[token * tags.size + tags.idOf("S", label)];
  return tags.labels.reduce((best, label) => (emissionOf(label) > emissionOf(best) ? label : best));
}

/**
 * The tokens of a window that lie outside its best path's `spans`, and yet may be part of an entity. Each has that
 * probability as its score. `tokenScores` are those of the best path's tags.
 */
export function uncertainTokensOf(
  emissions: Float32Array,
  decoder: Decoder,
  spans: readonly ScoredSpan[],
  tokenScores: readonly number[],
): ScoredSpan[] {
  const uncertainTokens: ScoredSpan[] = [];
  let candidates: ScoredSpan[] | undefined;
  for (let token = 0, next = 0; token < tokenScores.length; token++) {
    const score = 1 - tokenScores[token];
    if (score < FLOOR) continue;
    while (next < spans.length && spans[next].end <= token) next++;
    if (next < spans.length && spans[next].start <= token) continue;
    if (score >= WORTH_A_PASS) candidates ??= decoder.candidates(emissions);
    const likeliest = candidates && score >= WORTH_A_PASS ? likeliestAt(token, candidates) : undefined;
    uncertainTokens.push({
      start: token,
      end: token + 1,
      label: likeliest ?? guessAt(token, emissions, decoder.tags),
      score,
    });
  }
  return uncertainTokens;
}
