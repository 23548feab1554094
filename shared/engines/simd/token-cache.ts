import { finish } from "../../hashing/hash.ts";
import { prefetched } from "../../kernels/prefetch.ts";

/** A token that was used this often outlasts as many rounds of the clock. */
const MOST_USES = 7;
const PINNED = MOST_USES + 1;
/** Hashes for each place, so that few of the tokens that it holds share one. */
const SPREAD = 8;
export const MOST_PLACES = 2 ** 15;

/**
 * A cache with CLOCK replacement. It gives each distinct token one of a fixed number of places, where its owner stores
 * whatever follows from the token's ids alone. On English text, 1,000 places hit about 70% of the time, 4,000 hit 80% and 16,000 hit 88%.
 */
export class TokenCache {
  /** By the hash of a token's ids: its place, plus 1. Of two tokens with one hash, it knows only the later. */
  private readonly places: Uint16Array;
  /** [places, slots] */
  private readonly ids: Int32Array;
  /** For each place: its uses, and `PINNED` while the batch needs it. */
  private readonly uses: Uint8Array;
  private hand = 0;

  constructor(
    readonly size: number,
    private readonly slots: number,
  ) {
    this.places = new Uint16Array(2 ** Math.ceil(Math.log2(SPREAD * size)));
    this.ids = new Int32Array(size * slots);
    this.uses = new Uint8Array(size);
  }

  /**
   * Writes the place of each of at most `size` tokens into `out`, from `offset` on. Returns the tokens that were given
   * new places, which the caller must fill.
   */
  place(tokens: Int32Array, out: Int32Array, offset: number): number[] {
    const { places, ids, uses, slots } = this;
    const count = (tokens.length / slots) | 0;
    const missing: number[] = [];
    for (let token = 0; token < count; token++) {
      let sum = 0;
      for (let at = token * slots, end = at + slots; at < end; at++) sum = ((sum << 5) + sum + tokens[at]) | 0;
      out[offset + token] = finish(sum) & (places.length - 1);
    }
    for (let token = 0; token < count; token++) {
      const first = Math.max(0, places[out[offset + token]] - 1) * slots;
      prefetched(ids[first] | ids[first + (slots >> 1)] | ids[first + slots - 1]);
    }
    for (let token = 0; token < count; token++) {
      const hash = out[offset + token];
      let place = places[hash] - 1;
      if (place < 0 || !this.holds(place, tokens, token)) {
        place = this.admit(tokens, token);
        places[hash] = place + 1;
        missing.push(token);
      } else uses[place] = PINNED | Math.min(MOST_USES, (uses[place] & MOST_USES) + 1);
      out[offset + token] = place;
    }
    for (let token = 0; token < count; token++) uses[out[offset + token]] &= MOST_USES;
    return missing;
  }

  private holds(place: number, tokens: Int32Array, token: number): boolean {
    const { ids, slots } = this;
    let differences = 0;
    for (let at = place * slots, from = token * slots, end = at + slots; at < end; at++, from++) {
      differences |= ids[at] ^ tokens[from];
    }
    return differences === 0;
  }

  /** Takes the next place round the clock that has no uses left, and that this batch does not need. */
  private admit(tokens: Int32Array, token: number): number {
    const { ids, uses, slots, size } = this;
    let place = this.hand;
    for (; uses[place] > 0; place = place + 1 < size ? place + 1 : 0) {
      if (uses[place] & MOST_USES) uses[place]--;
    }
    uses[place] = PINNED;
    this.hand = place + 1 < size ? place + 1 : 0;
    for (let slot = 0; slot < slots; slot++) ids[place * slots + slot] = tokens[token * slots + slot];
    return place;
  }
}
