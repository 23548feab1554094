/** The order in which a recurrent layer visits the tokens of several sequences, with no padding. */
export interface Schedule {
  /** The sequences, longest first, so that those still running at any step come first. */
  readonly order: readonly number[];
  /** How many sequences run at each step. */
  readonly counts: Int32Array;
  /** For each step in turn, the token that each running sequence is at. */
  readonly rows: Int32Array;
}

/** For sequences whose tokens lie end to end: their order, longest first, and the first token of each. */
export function longestFirst(lengths: Int32Array): { order: number[]; firsts: number[] } {
  const firsts = [0];
  const order: number[] = [];
  for (let i = 0; i < lengths.length; i++) {
    order.push(i);
    firsts.push(firsts[i] + lengths[i]);
  }
  if (order.length > 1) order.sort((a, b) => lengths[b] - lengths[a]);
  return { order, firsts };
}

export function schedule(lengths: Int32Array, backwards: boolean): Schedule {
  const { order, firsts } = longestFirst(lengths);
  const counts = new Int32Array(lengths[order[0]]);
  const rows = new Int32Array(firsts[lengths.length]);
  for (let step = 0, at = 0, running = order.length; step < counts.length; step++) {
    while (lengths[order[running - 1]] <= step) running--;
    counts[step] = running;
    for (let i = 0; i < running; i++)
      rows[at++] = backwards ? firsts[order[i] + 1] - 1 - step : firsts[order[i]] + step;
  }
  return { order, counts, rows };
}
