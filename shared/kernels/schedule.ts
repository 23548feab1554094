/** The order in which a recurrent layer visits the tokens of several sequences, with no padding. */
export interface Schedule {
  /** The sequences, longest first, so that those still running at any step come first. */
  readonly order: readonly number[];
  /** How many sequences run at each step. */
  readonly counts: Int32Array;
  /** For each step in turn, the token that each running sequence is at. */
  readonly rows: Int32Array;
}

/** `lengths` are those of sequences whose tokens lie end to end. */
export function schedule(lengths: Int32Array, backwards: boolean): Schedule {
  const firsts: number[] = [];
  const order: number[] = [];
  let total = 0;
  for (const length of lengths) {
    order.push(firsts.length);
    firsts.push(backwards ? total + length - 1 : total);
    total += length;
  }
  order.sort((a, b) => lengths[b] - lengths[a]);
  const counts = new Int32Array(lengths[order[0]]);
  const rows = new Int32Array(total);
  for (let step = 0, at = 0, running = order.length; step < counts.length; step++) {
    while (lengths[order[running - 1]] <= step) running--;
    counts[step] = running;
    for (let i = 0; i < running; i++) rows[at++] = firsts[order[i]] + (backwards ? -step : step);
  }
  return { order, counts, rows };
}
