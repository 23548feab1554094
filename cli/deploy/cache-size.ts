import { CACHED_TOKENS, simdPool } from "../../shared/engines/simd/index.ts";
import { type CheckedModel, isPacked } from "./check-models.ts";
import { openMetered } from "./open-metered.ts";

export interface CacheSize {
  /** How many distinct tokens each network remembers. */
  readonly cachedTokens: number;
  /** The memory that this takes beyond the smallest caches, with which the models were measured. */
  readonly extra: number;
}

async function bytesToOpen(models: readonly CheckedModel[], cachedTokens: number): Promise<number> {
  let sum = 0;
  const pool = simdPool({ cachedTokens });
  for (const { file } of models.filter(isPacked)) sum += (await openMetered(file, pool)).bytes;
  return sum;
}

/** The largest token caches that fit in the `room` that all else leaves. They change the speed, and no answer. */
export async function cacheSizeFor(models: readonly CheckedModel[], room: number): Promise<CacheSize> {
  const least = await bytesToOpen(models, CACHED_TOKENS.least);
  for (let cachedTokens: number = CACHED_TOKENS.default; cachedTokens > CACHED_TOKENS.least; cachedTokens /= 2) {
    const extra = (await bytesToOpen(models, cachedTokens)) - least;
    if (extra <= room) return { cachedTokens, extra };
  }
  return { cachedTokens: CACHED_TOKENS.least, extra: 0 };
}
