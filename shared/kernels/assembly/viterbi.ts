// Viterbi decoding over the table of `crf-table.ts`. Its sums are float32, kept small by taking the best closer's off.

import { BOUND, boundsOf, isUniform, labelsOf, stateOfCloser, transitionAt } from "./crf-table";

/** Writes to `next` [W] the best score with which each state can be reached from `last` [W]. */
function advance(table: usize, last: usize, next: usize): void {
  const labels = labelsOf(table);
  const bounds = boundsOf(table);
  const closers: usize = 2 * labels + 2;
  const openers = next + labels * 8;
  // Every opener can be reached with `floor`, so a closer that cannot pass it is left out.
  let floor = <f32>-Infinity;
  let best: usize = 0;
  for (let closer: usize = 0; closer < closers; closer++) {
    const sure = load<f32>(last + stateOfCloser(labels, closer) * 4) + load<f32>(bounds + closer * BOUND, 20);
    if (sure <= floor) continue;
    floor = sure;
    best = closer;
  }
  const shift = floor > -Infinity ? floor : <f32>0;
  for (let at: usize = 0; at < closers * 4; at += 16) v128.store(openers + at, f32x4.splat(-Infinity));
  for (let closer = isUniform(table) ? best : 0, end = isUniform(table) ? best + 1 : closers; closer < end; closer++) {
    const state = stateOfCloser(labels, closer);
    const score = load<f32>(last + state * 4);
    if (closer !== best && score + load<f32>(bounds + closer * BOUND, 16) <= floor) continue;
    const before = f32x4.splat(score - shift);
    const row = transitionAt(table, state, 2 * labels);
    for (let at: usize = 0; at < closers * 4; at += 16) {
      v128.store(openers + at, f32x4.pmax(v128.load(openers + at), f32x4.add(before, v128.load(row + at))));
    }
  }
  const shifts = f32x4.splat(shift);
  for (let inside: usize = 0; inside < 2 * labels; inside += 2) {
    const begin: usize = 2 * labels + inside + 1;
    const fromI = f32x4.add(
      v128.load32_splat(last + inside * 4),
      v128.load64_zero(transitionAt(table, inside, inside)),
    );
    const fromB = f32x4.add(v128.load32_splat(last + begin * 4), v128.load64_zero(transitionAt(table, begin, inside)));
    v128.store64_lane(next + inside * 4, f32x4.sub(f32x4.pmax(fromI, fromB), shifts), 0);
  }
}

/** No back pointers are kept: finding the one that is needed again is cheaper than keeping them all. */
function bestBefore(table: usize, last: usize, to: usize): usize {
  const labels = labelsOf(table);
  if (to < 2 * labels) {
    const inside = to & ~1;
    const begin: usize = 2 * labels + inside + 1;
    const fromI = load<f32>(last + inside * 4) + load<f32>(transitionAt(table, inside, to));
    return fromI >= load<f32>(last + begin * 4) + load<f32>(transitionAt(table, begin, to)) ? inside : begin;
  }
  let highest = <f32>-Infinity;
  let choice = 4 * labels;
  for (let closer: usize = 0; closer <= 2 * labels; closer++) {
    const state = stateOfCloser(labels, closer);
    const total = load<f32>(last + state * 4) + load<f32>(transitionAt(table, state, to));
    if (!(total > highest)) continue;
    highest = total;
    choice = state;
  }
  return choice;
}

/**
 * Writes the best legal sequence of tags to `path` [T] i32. `scores` is [T, W - 1] f32, where minus infinity bans a tag.
 * It reads up to 16 bytes past the scores and the transitions.
 */
export function viterbi(table: usize, scores: usize, length: usize, work: usize, path: usize): void {
  const tags: usize = 4 * labelsOf(table) + 1;
  const size: usize = (tags + 3) * 4;
  for (let at: usize = 0; at < size; at += 16) v128.store(work + at, f32x4.splat(-Infinity));
  store<f32>(work + tags * 4, 0);
  for (let t: usize = 0; t < length; t++) {
    const next = work + (t + 1) * size;
    advance(table, next - size, next);
    for (let at: usize = 0; at < size; at += 16) {
      v128.store(next + at, f32x4.add(v128.load(next + at), v128.load(scores + t * tags * 4 + at)));
    }
    store<f32>(next + tags * 4, -Infinity);
  }
  for (let t = length, to = tags; t > 0; t--) {
    to = bestBefore(table, work + t * size, to);
    store<usize>(path + (t - 1) * 4, to);
  }
}
