// The forward-backward algorithm over the table of `crf-table.ts`. `scores` is [T, W - 1] f32, and minus infinity bans a tag.
//
// `work` receives three arrays [T + 2, W] f64: forward, backward and emitted. Their first and last rows are the sentence's
// boundaries. They are scaled so that forward * backward is a tag's probability at a token.

import {
  BOUND,
  blockOf,
  blockSize,
  boundsOf,
  innerOf,
  isUniform,
  labelsOf,
  stateOfCloser,
  transitionAt,
} from "./crf-table";
import { hiddenZero, maxLane, mulAdd, sumLanes } from "./vector";

/** A closer is dropped if it adds less than this share to every opener. */
const NEGLIGIBLE: f64 = TRAINING ? 1e-7 : 1e-6;

function mulAdd64(a: v128, b: v128, c: v128): v128 {
  return f64x2.add(f64x2.mul(a, b), c);
}

function sumOfTwo(value: v128): f64 {
  return f64x2.extract_lane(value, 0) + f64x2.extract_lane(value, 1);
}

function largerOfTwo(value: v128): f64 {
  return f64x2.extract_lane(f64x2.pmax(value, v128.shuffle<f64>(value, value, 1, 0)), 0);
}

/** Writes e^(score - top) for one token's tags, and 0 for the boundary, and returns `top`. They span the range of float64. */
function emit(scores: usize, labels: usize, out: usize): f64 {
  let highest = v128.load32_splat(scores + labels * 16);
  for (let at: usize = 0; at < labels * 16; at += 16) highest = f32x4.pmax(highest, v128.load(scores + at));
  const top = <f64>inline.always(maxLane(highest));
  const tops = f64x2.splat(top);
  const zero = <f64>hiddenZero();
  const lowest = f64x2.splat(zero - 700);
  // As `ROUNDING` does for float32.
  const magic = f64x2.splat(zero + 6755399441055744.0);
  const log2e = f64x2.splat(zero + Math.LOG2E);
  // A best fit of 2^x between -1/2 and 1/2, within 1e-7.
  const term0 = f64x2.splat(zero + 1.000000071);
  const term1 = f64x2.splat(zero + 0.6931469492);
  const term2 = f64x2.splat(zero + 0.2402212175);
  const term3 = f64x2.splat(zero + 0.05550742616);
  const term4 = f64x2.splat(zero + 0.009675459746);
  const term5 = f64x2.splat(zero + 0.001326697039);
  for (let at: usize = 0; at <= labels * 16; at += 8) {
    const below = f64x2.sub(f64x2.promote_low_f32x4(v128.load64_zero(scores + at)), tops);
    const x = f64x2.mul(below, log2e);
    const shifted = f64x2.add(x, magic);
    const rest = f64x2.sub(x, f64x2.sub(shifted, magic));
    const high = mulAdd64(mulAdd64(rest, term5, term4), rest, term3);
    const low = mulAdd64(mulAdd64(high, rest, term2), rest, term1);
    const power = i64x2.add(mulAdd64(low, rest, term0), i64x2.shl(shifted, 52));
    v128.store(out + 2 * at, v128.andnot(power, f64x2.lt(below, lowest)));
  }
  store<f64>(out + labels * 32, 0, 8);
  return top;
}

/** Stores four float32 as float64, times `scale`, or as many as fit before `end`. */
function storeWide(at: usize, end: usize, values: v128, scale: v128): void {
  if (at < end) v128.store(at, f64x2.mul(f64x2.promote_low_f32x4(values), scale));
  if (at + 16 < end)
    v128.store(at, f64x2.mul(f64x2.promote_low_f32x4(v128.shuffle<f64>(values, values, 1, 1)), scale), 16);
}

/** Writes to `next` what arrives at each state from `last`, and sets the closers that it drops there to 0. */
function arrive(table: usize, last: usize, next: usize, kept: usize): void {
  const labels = labelsOf(table);
  const bounds = boundsOf(table);
  const closers: usize = 2 * labels + 2;
  const size = blockSize(labels);
  const half = labels * 16;
  // The most and the least that the best closer passes on.
  let reach = f64x2.splat(0);
  for (let at: usize = 0, inner = innerOf(table); at < half; at += 16, inner += 32) {
    const fromB = f64x2.mul(v128.load64_splat(last + half + at, 8), v128.load(inner, 16));
    v128.store(next + at, mulAdd64(v128.load64_splat(last + at), v128.load(inner), fromB));
    const ended = f64x2.mul(v128.load64_splat(last + at, 8), v128.load(bounds + 4 * at));
    const single = f64x2.mul(v128.load64_splat(last + half + at), v128.load(bounds + 4 * at, BOUND));
    reach = f64x2.pmax(reach, f64x2.pmax(ended, single));
  }
  reach = f64x2.pmax(reach, f64x2.mul(v128.load64_splat(last + 2 * half), v128.load(bounds + 4 * half)));
  reach = f64x2.pmax(reach, f64x2.mul(v128.load64_splat(last + 2 * half, 8), v128.load(bounds + 4 * half, BOUND)));
  const most = f64x2.extract_lane(reach, 0);
  const floor = NEGLIGIBLE * f64x2.extract_lane(reach, 1);
  const inverse = 1 / most;

  // A list of rows of the block, each with its weight.
  let end = kept;
  let total: f64 = 0;
  for (let closer: usize = 0, row = blockOf(table); closer < closers; closer++, row += size) {
    const at = last + stateOfCloser(labels, closer) * 8;
    const weight = load<f64>(at) * load<f64>(bounds + closer * BOUND);
    // With no branch, since the processor could not predict it.
    const isKept = <usize>!(weight <= floor);
    store<i64>(at, load<i64>(at) & -(<i64>isKept));
    total += weight;
    store<usize>(end, row);
    store<f32>(end, <f32>(weight * inverse), 4);
    end += 8 * isKept;
  }
  if (isUniform(table)) {
    for (let at = half; at <= 2 * half; at += 16) v128.store(next + at, f64x2.splat(total));
    return;
  }
  const scale = f64x2.splat(most);
  const limit = next + 2 * half + 16;
  for (let at: usize = 0; at < size; at += 64) {
    let sums0 = f32x4.splat(0);
    let sums1 = sums0;
    let sums2 = sums0;
    let sums3 = sums0;
    for (let entry = kept; entry < end; entry += 8) {
      const row = load<usize>(entry) + at;
      const weight = v128.load32_splat(entry, 4);
      sums0 = mulAdd(v128.load(row), weight, sums0);
      sums1 = mulAdd(v128.load(row, 16), weight, sums1);
      sums2 = mulAdd(v128.load(row, 32), weight, sums2);
      sums3 = mulAdd(v128.load(row, 48), weight, sums3);
    }
    const to = next + half + 2 * at;
    inline.always(storeWide(to, limit, sums0, scale));
    inline.always(storeWide(to + 32, limit, sums1, scale));
    inline.always(storeWide(to + 64, limit, sums2, scale));
    inline.always(storeWide(to + 96, limit, sums3, scale));
  }
}

function addPair(at: usize, amounts: v128): void {
  v128.store64_lane(at, f32x4.add(v128.load64_zero(at), f32x4.demote_f64x2_zero(amounts)), 0);
}

/** A row of openers has an even length, so it ends with a whole vector or with half of one. */
function addUpTo(at: usize, end: usize, amounts: v128): void {
  if (at + 16 <= end) v128.store(at, f32x4.add(v128.load(at), amounts));
  else if (at < end) v128.store64_lane(at, f32x4.add(v128.load64_zero(at), amounts), 0);
}

/**
 * Writes the backward row `here` from the one after it, given the `forward` row here and the `emitted` row after. In
 * training, it adds the probability of each transition between the two to its place in a matrix that lies `gradient`
 * bytes from the transitions.
 */
function retreat(table: usize, forward: usize, here: usize, emitted: usize, openers: usize, gradient: usize): void {
  const labels = labelsOf(table);
  const closers: usize = 2 * labels + 2;
  const size = blockSize(labels);
  const half = labels * 16;
  const after = here + 2 * half + 16;
  let largest = f64x2.splat(1e-300);
  for (let at = half; at <= 2 * half; at += 16) {
    largest = f64x2.pmax(largest, f64x2.mul(v128.load(emitted + at), v128.load(after + at)));
  }
  const most = largerOfTwo(largest);
  const inverse = f64x2.splat(1 / most);
  // Subnormal numbers would slow the sums down.
  const least = f64x2.splat(<f64>hiddenZero() + 1e-32);
  for (let at = half, to = openers; at <= 2 * half; at += 16, to += 8) {
    const share = f64x2.mul(f64x2.mul(v128.load(emitted + at), v128.load(after + at)), inverse);
    v128.store64_lane(to, f32x4.demote_f64x2_zero(v128.andnot(share, f64x2.lt(share, least))), 0);
  }
  for (let at: usize = 0, inner = innerOf(table); at < half; at += 16, inner += 32) {
    const onward = f64x2.mul(v128.load(emitted + at), v128.load(after + at));
    const fromI = f64x2.mul(onward, v128.load(inner));
    const fromB = f64x2.mul(onward, v128.load(inner, 16));
    store<f64>(here + at, sumOfTwo(fromI));
    store<f64>(here + half + at, sumOfTwo(fromB), 8);
    if (!TRAINING) continue;
    const inside = at / 8;
    addPair(gradient + transitionAt(table, inside, inside), f64x2.mul(fromI, v128.load64_splat(forward + at)));
    const begun = f64x2.mul(fromB, v128.load64_splat(forward + half + at, 8));
    addPair(gradient + transitionAt(table, 2 * labels + inside + 1, inside), begun);
  }
  const kept = openers + size;
  let end = kept;
  for (let closer: usize = 0; closer < closers; closer++) {
    const at = stateOfCloser(labels, closer) * 8;
    store<f64>(here + at, 0);
    store<usize>(end, closer);
    end += 4 * <usize>(load<i64>(forward + at) !== 0);
  }
  let sum: f64 = 0;
  for (let entry = kept; entry < end; entry += 4) {
    const closer = load<usize>(entry);
    const state = stateOfCloser(labels, closer);
    const scale = most * load<f64>(boundsOf(table) + closer * BOUND);
    if (entry === kept || !isUniform(table)) {
      const row = blockOf(table) + (isUniform(table) ? 0 : closer * size);
      const weight = f32x4.splat(<f32>(load<f64>(forward + state * 8) * scale));
      const counts = TRAINING ? gradient + transitionAt(table, state, 2 * labels) : 0;
      let sums = f32x4.splat(0);
      for (let at: usize = 0; at < size; at += 64) {
        const share0 = f32x4.mul(v128.load(row + at), v128.load(openers + at));
        const share1 = f32x4.mul(v128.load(row + at, 16), v128.load(openers + at, 16));
        const share2 = f32x4.mul(v128.load(row + at, 32), v128.load(openers + at, 32));
        const share3 = f32x4.mul(v128.load(row + at, 48), v128.load(openers + at, 48));
        sums = f32x4.add(sums, f32x4.add(f32x4.add(share0, share1), f32x4.add(share2, share3)));
        if (!TRAINING) continue;
        inline.always(addUpTo(counts + at, counts + closers * 4, f32x4.mul(share0, weight)));
        inline.always(addUpTo(counts + at + 16, counts + closers * 4, f32x4.mul(share1, weight)));
        inline.always(addUpTo(counts + at + 32, counts + closers * 4, f32x4.mul(share2, weight)));
        inline.always(addUpTo(counts + at + 48, counts + closers * 4, f32x4.mul(share3, weight)));
      }
      sum = sumLanes(sums);
    }
    store<f64>(here + state * 8, sum * scale);
  }
}

/**
 * It goes back only as far as token `first`, or with -1, to the boundary before the sentence.
 * In training, it returns the logarithm of the sum over all paths, and adds each transition's expected count to `counts`
 * [W, W] f32. It reads 4 bytes past the scores.
 */
export function forwardBackward(
  table: usize,
  scores: usize,
  length: usize,
  work: usize,
  first: i32,
  counts: usize,
): f64 {
  const labels = labelsOf(table);
  const size: usize = (4 * labels + 2) * 8;
  const array = (length + 2) * size;
  const spare = work + 3 * array;
  memory.fill(work, 0, size);
  store<f64>(work + size - 8, 1);
  let logSum: f64 = 0;
  for (let t: usize = 1; t <= length + 1; t++) {
    const forward = work + t * size;
    const emitted = forward + 2 * array;
    arrive(table, forward - size, forward, spare);
    if (t <= length) logSum += emit(scores + (t - 1) * (4 * labels + 1) * 4, labels, emitted);
    else memory.copy(emitted, work, size);
    let sums = f64x2.splat(0);
    for (let at: usize = 0; at < size; at += 16) {
      sums = mulAdd64(v128.load(forward + at), v128.load(emitted + at), sums);
    }
    const sum = sumOfTwo(sums);
    const scale = f64x2.splat(1 / sum);
    for (let at: usize = 0; at < size; at += 16) {
      const scaled = f64x2.mul(v128.load(emitted + at), scale);
      v128.store(emitted + at, scaled);
      v128.store(forward + at, f64x2.mul(v128.load(forward + at), scaled));
    }
    if (TRAINING) logSum += Math.log(sum);
  }

  memory.copy(work + 2 * array - size, work, size);
  memory.fill(spare, 0, blockSize(labels));
  for (let t = <i32>length; t > first; t--) {
    const forward = work + t * size;
    retreat(table, forward, forward + array, forward + size + 2 * array, spare, counts - transitionAt(table, 0, 0));
  }
  return logSum;
}

/** After `forwardBackward`: the probability that tokens [start, end) have the tags that `path` gives them, within one entity. */
export function pathProbability(table: usize, length: usize, work: usize, path: usize, start: usize, end: usize): f64 {
  const labels = labelsOf(table);
  const size: usize = (4 * labels + 2) * 8;
  const array = (length + 2) * size;
  let tag = load<usize>(path + start * 4);
  let probability = load<f64>(work + (start + 1) * size + tag * 8);
  for (let t = start + 1; t < end; t++) {
    const to = load<usize>(path + t * 4);
    probability *= load<f64>(innerOf(table) + (to / 2) * 32 + (tag < 2 * labels ? 0 : 16) + (to & 1) * 8);
    probability *= load<f64>(work + 2 * array + (t + 1) * size + to * 8);
    tag = to;
  }
  return probability * load<f64>(work + array + end * size + tag * 8);
}
