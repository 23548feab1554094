import { uniformFloat32 } from "pure-rand/distribution/uniformFloat32";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";
import { hashOf } from "./hashing/hash.ts";

/**
 * Random numbers named by their purpose: `new Random(seed, "batch", epoch, index)` always gives the same ones. So a
 * checkpoint needs only its step to restore all randomness.
 */
export class Random {
  private readonly generator: RandomGenerator;

  constructor(...name: readonly (number | string)[]) {
    const bytes = new TextEncoder().encode(name.join("/"));
    this.generator = xoroshiro128plusFromState([0, 1, 2, 3].map((part) => hashOf(part, bytes) | 0));
  }

  /** In [0, 1). */
  float(): number {
    return uniformFloat32(this.generator);
  }

  below(limit: number): number {
    return uniformInt(this.generator, 0, limit - 1);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  /** The numbers below `count` in random order. */
  permutation(count: number): Int32Array {
    const order = new Int32Array(count);
    for (let i = 1; i < count; i++) {
      const other = this.below(i + 1);
      order[i] = order[other];
      order[other] = i;
    }
    return order;
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    return Array.from(this.permutation(items.length), (i) => items[i]);
  }
}
