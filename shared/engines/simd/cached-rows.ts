import type { Workspace } from "../../kernels/workspace.ts";
import { RUN } from "../../text/windows.ts";
import type { Dense, Placed } from "./dense.ts";
import type { Embedder } from "./embedder.ts";
import { MOST_PLACES, TokenCache } from "./token-cache.ts";

/** Beyond a run's tokens, a cache is kept to this size. */
const MOST_BYTES = 32 * 2 ** 20;

export interface CacheSize {
  readonly tokens: number;
  /** Whether it starts small, so that a program that reads one sentence does not pay for it. */
  readonly lazy: boolean;
}

/**
 * A cache of what follows from a token's embedding alone: the results of a dense layer, and after them the embedding
 * itself if it is `kept`. For a new token, that is two thirds of a network's work. A hit gives the same bits as a miss.
 */
export class CachedRows {
  private readonly stride: number;
  private readonly fullSize: number;
  private size = 0;
  private table = 0;
  private misses = 0;
  private cache: TokenCache | undefined;

  constructor(
    private readonly space: Workspace,
    private readonly embedder: Embedder,
    private readonly dense: Dense,
    private readonly kept: boolean,
    { tokens, lazy }: CacheSize,
  ) {
    this.stride = dense.stride + (kept ? embedder.spec.outputWidth * 4 : 0);
    this.fullSize = Math.min(tokens, Math.max(RUN, Math.floor(MOST_BYTES / this.stride)), MOST_PLACES);
    this.resize(lazy ? Math.min(RUN, this.fullSize) : this.fullSize);
  }

  /** Gives a lazy cache its full size, once it has filled. The memory must last, so this is called outside any scope. */
  growIfFull(): void {
    if (this.misses > this.size && this.size < this.fullSize) this.resize(this.fullSize);
  }

  private resize(size: number): void {
    this.table = this.space.allocate(size * this.stride);
    this.size = size;
    this.cache = undefined;
  }

  apply(ids: Int32Array, count: number): Placed {
    const { space, stride, table } = this;
    const places = space.allocate(count * 4);
    if (count > this.size) {
      const tokens = Array.from({ length: count }, (_, token) => token);
      const address = space.allocate(count * stride);
      space.ints.set(tokens, places / 4);
      this.fill(ids, tokens, address, places);
      return { address, stride, places };
    }
    const cache = this.cache ?? new TokenCache(this.size, this.embedder.spec.slots);
    // If memory runs out below, the places that were given but not filled are forgotten.
    this.cache = undefined;
    const missing = cache.place(ids, space.ints, places / 4);
    this.misses += missing.length;
    if (missing.length > 0) this.fill(ids, missing, table, places);
    this.cache = cache;
    return { address: table, stride, places };
  }

  /** Works out the rows of some tokens. `places` has every token's row of `table`. */
  private fill(ids: Int32Array, tokens: readonly number[], table: number, places: number): void {
    const { space, dense, stride } = this;
    const own = space.allocate(tokens.length * 4);
    const rows = this.embedder.apply(ids, tokens);
    const { ints, bytes } = space;
    for (let i = 0, from = rows.address; i < tokens.length; i++, from += rows.stride) {
      const place = ints[places / 4 + tokens[i]];
      ints[own / 4 + i] = place;
      if (this.kept) bytes.copyWithin(table + place * stride + dense.stride, from, from + rows.stride);
    }
    dense.write(rows, table, stride, own);
  }
}
