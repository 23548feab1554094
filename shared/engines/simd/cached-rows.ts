import type { Workspace } from "../../kernels/workspace.ts";
import { RUN } from "../../text/windows.ts";
import type { Dense, Placed } from "./dense.ts";
import type { Embedder } from "./embedder.ts";
import { MOST_PLACES, TokenCache } from "./token-cache.ts";

/** Beyond a run's tokens, a cache is kept to this size, or it would outgrow the processor's. */
const MOST_BYTES = 8 * 2 ** 20;

/** What is kept of each token. */
export interface Kept {
  /** The results of these layers on its embedding. */
  readonly layers: readonly Dense[];
  readonly embedding: boolean;
  readonly mostTokens: number;
}

/**
 * A cache of what follows from a token's embedding alone, such as the first layer's input projections. For a new token,
 * that is two thirds of a network's work. A hit gives the same bits as a miss.
 */
export class CachedRows {
  private readonly size: number;
  /** The address of each layer's cached rows, and then that of the embeddings. */
  private readonly tables: number[];
  private cache: TokenCache | undefined;

  constructor(
    private readonly space: Workspace,
    private readonly embedder: Embedder,
    private readonly kept: Kept,
  ) {
    const strides = kept.layers.map(({ stride }) => stride);
    if (kept.embedding) strides.push(embedder.spec.outputWidth * 4);
    const fitting = Math.floor(MOST_BYTES / strides.reduce((sum, stride) => sum + stride));
    this.size = Math.min(kept.mostTokens, Math.max(RUN, fitting), MOST_PLACES);
    this.tables = strides.map((stride) => space.allocate(this.size * stride));
  }

  /** The rows of each layer, and then the embeddings if they are kept. */
  apply(ids: Int32Array, count: number): Placed[] {
    const { space, embedder, tables } = this;
    const { layers, embedding } = this.kept;
    if (count > this.size) {
      const rows = embedder.apply(ids);
      return [...layers.map((layer) => layer.apply(rows)), rows].map(({ address }) => ({ address, places: 0 }));
    }
    const cache = this.cache ?? new TokenCache(this.size, embedder.spec.slots);
    // If memory runs out below, the places that were given but not filled are forgotten.
    this.cache = undefined;
    const places = space.allocate(2 * count * 4);
    const { ints } = space;
    const missing = cache.place(ids, ints, places / 4);
    if (missing.length > 0) {
      const empty = places + count * 4;
      for (let i = 0; i < missing.length; i++) ints[empty / 4 + i] = ints[places / 4 + missing[i]];
      const rows = embedder.apply(ids, missing);
      for (let i = 0; i < layers.length; i++) layers[i].apply(rows, tables[i], empty);
      for (let i = 0, from = rows.address; embedding && i < missing.length; i++, from += rows.stride) {
        space.bytes.copyWithin(
          tables[layers.length] + space.ints[empty / 4 + i] * rows.stride,
          from,
          from + rows.stride,
        );
      }
    }
    this.cache = cache;
    return tables.map((address) => ({ address, places }));
  }
}
