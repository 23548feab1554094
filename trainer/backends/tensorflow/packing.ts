import { Grid } from "../portable/padding.ts";

/**
 * Fits short sequences one after another beside the longest, with a gap between them.
 * That spares most of the work that padding would waste. A gap holds token N, one past the last.
 */
export class Packing extends Grid {
  constructor(lengths: Int32Array, backwards: boolean) {
    const steps = Math.max(...lengths);
    const filled: number[] = [];
    const spots = new Array<{ column: number; step: number }>(lengths.length);
    for (const sequence of [...lengths.keys()].sort((a, b) => lengths[b] - lengths[a])) {
      const found = filled.findIndex((used) => used + lengths[sequence] <= steps);
      const column = found < 0 ? filled.push(0) - 1 : found;
      spots[sequence] = { column, step: filled[column] };
      filled[column] += lengths[sequence] + 1;
    }
    super(steps, filled.length, lengths);
    this.tokens.fill(this.places.length);
    let token = 0;
    lengths.forEach((length, sequence) => {
      const { column, step } = spots[sequence];
      for (let offset = 0; offset < length; offset++, token++) {
        this.places[token] = (step + (backwards ? length - 1 - offset : offset)) * this.sequences + column;
        this.tokens[this.places[token]] = token;
      }
    });
  }
}
