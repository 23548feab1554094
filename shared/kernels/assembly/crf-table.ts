// A linear-chain CRF over the BIOES tags of L labels, in the order of `TagSet`: I and E of each label, S and B of each,
// O, and last the sentence boundary. That makes W = 4 L + 2 states, and each two are one vector of float64.
//
// A label's B or I leads only to its own I or E. All other transitions form one block, from the N = 2 L + 2 closers (each
// E and S, O and the boundary) to the N openers (each S and B, O and the boundary). Nearly all of the work is in that
// block, so it is done in float32, and only for the closers that are likely enough to matter.
//
//   labels, the address of the transitions [W from, W to] f32, and the bytes from one row of them to the next
//   inner    [L] exponentials f64 of: I to I, I to E, B to I, B to E
//   bounds   [N] for each closer: the exponentials f64 of its highest and lowest transition, and those two f32
//   block    [N, P] f32 exponentials, each row over its highest. P is N, rounded up to a multiple of 16.
//
// A model with no transitions has one row of zeros, with a stride of 0, and its block has one row too.

import { exponentials } from "./softmax";

const HEADER: usize = 16;
export const BOUND: usize = 32;

export function labelsOf(table: usize): usize {
  return load<usize>(table);
}

export function isUniform(table: usize): bool {
  return load<usize>(table, 8) === 0;
}

/** The address of the score of a transition. */
export function transitionAt(table: usize, from: usize, to: usize): usize {
  return load<usize>(table, 4) + from * load<usize>(table, 8) + to * 4;
}

/** The bytes of a row of the block. */
export function blockSize(labels: usize): usize {
  return ((2 * labels + 17) & ~15) * 4;
}

export function innerOf(table: usize): usize {
  return table + HEADER;
}

export function boundsOf(table: usize): usize {
  return innerOf(table) + labelsOf(table) * 32;
}

export function blockOf(table: usize): usize {
  return boundsOf(table) + (2 * labelsOf(table) + 2) * BOUND;
}

/** Closers are numbered E and S of each label, then O and the boundary. */
export function stateOfCloser(labels: usize, closer: usize): usize {
  if (closer >= 2 * labels) return 2 * labels + closer;
  return closer & 1 ? 2 * labels + closer - 1 : closer + 1;
}

export function crfTableSize(labels: usize, uniform: bool): usize {
  return HEADER + labels * 32 + (2 * labels + 2) * BOUND + (uniform ? 1 : 2 * labels + 2) * blockSize(labels);
}

/** The scratch space for a sentence: three arrays [T + 2, W] f64, and four rows of the block. */
export function crfWorkSize(labels: usize, length: usize): usize {
  return 3 * (length + 2) * (4 * labels + 2) * 8 + 4 * blockSize(labels);
}

/** Builds the table. It keeps using `transitions`, and never reads the illegal ones among them. */
export function crfTable(labels: usize, transitions: usize, stride: usize, table: usize): void {
  store<usize>(table, labels);
  store<usize>(table, transitions, 4);
  store<usize>(table, stride, 8);
  for (let i: usize = 0; i < 4 * labels; i++) {
    const inside: usize = 2 * (i / 4);
    const score = load<f32>(transitionAt(table, i & 2 ? 2 * labels + inside + 1 : inside, inside + (i & 1)));
    store<f64>(innerOf(table) + i * 8, Math.exp(score));
  }
  const closers: usize = 2 * labels + 2;
  for (let closer: usize = 0; closer < closers; closer++) {
    const bound = boundsOf(table) + closer * BOUND;
    if (closer > 0 && stride === 0) {
      memory.copy(bound, bound - BOUND, BOUND);
      continue;
    }
    const row = transitionAt(table, stateOfCloser(labels, closer), 2 * labels);
    let highs = v128.load64_splat(row);
    let lows = highs;
    for (let at = row; at < row + closers * 4; at += 8) {
      highs = f32x4.pmax(highs, v128.load64_splat(at));
      lows = f32x4.pmin(lows, v128.load64_splat(at));
    }
    const highest = max(f32x4.extract_lane(highs, 0), f32x4.extract_lane(highs, 1));
    const lowest = min(f32x4.extract_lane(lows, 0), f32x4.extract_lane(lows, 1));
    store<f64>(bound, Math.exp(highest));
    store<f64>(bound, Math.exp(lowest), 8);
    store<f32>(bound, highest, 16);
    store<f32>(bound, lowest, 20);
    const to = blockOf(table) + closer * blockSize(labels);
    memory.fill(to + closers * 4, 0, blockSize(labels) - closers * 4);
    exponentials(row, closers * 4, highest, to);
  }
}
