import type { ScoredSpan } from "../../text/schemes.ts";
import type { TagSet } from "./tag-set.ts";

/** A token that is less likely than this to lie in an entity is not in doubt. */
const FLOOR = 0.01;

/**
 * The tokens of a window that lie outside its best path's `spans`, and yet may be part of an entity. Each has that
 * probability as its score, and the label of its highest emission. `tokenScores` are those of the best path's tags.
 */
export function doubtsOf(
  emissions: Float32Array,
  tags: TagSet,
  spans: readonly ScoredSpan[],
  tokenScores: readonly number[],
): ScoredSpan[] {
  const doubts: ScoredSpan[] = [];
  for (let token = 0, next = 0; token < tokenScores.length; token++) {
    const score = 1 - tokenScores[token];
    if (score < FLOOR) continue;
    while (next < spans.length && spans[next].end <= token) next++;
    if (next < spans.length && spans[next].start <= token) continue;
    const row = token * tags.size;
    let best = 0;
    for (let tag = 1; tag < tags.outside; tag++) if (emissions[row + tag] > emissions[row + best]) best = tag;
    doubts.push({ start: token, end: token + 1, label: tags.labelOf(best), score });
  }
  return doubts;
}
