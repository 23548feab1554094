// out = x W + bias, for int8 weights with a scale for each column.
//
// Each row of x is rounded to 16 bits on a scale of its own, and the sums are whole numbers. So a row's result is the
// same to the bit whichever rows it is computed with, and on every processor.
//
// workerd checks the bounds of every load, so the layout is chosen for few loads. A 16-bit lane holds the weights of
// two columns, as 256 high + (low + 128). One shift gives the high ones. The lane as it stands gives a mixed sum, from
// which the low column's follows at the end, even if that sum has wrapped around.

import { maxLane, mulAdd } from "./vector";

/** Columns are taken 32 at a time. For each two rows of W, a panel has four vectors of 8 columns: 64 bytes. */
const PANEL = 32;

/** Rows of x are kept in groups of 4: their scales, their sums times 128, then a vector for each two of their values. */
const GROUP_HEADER = 32;

/** Lays out W [depth, width] in panels; `depth` is a multiple of 4, and `down` and `across` are W's strides. */
export function packInt8(weights: usize, depth: i32, width: i32, down: i32, across: i32, out: usize): void {
  for (let column = 0; column < width; column++) {
    const high = (column & 4) === 0;
    const first = out + (column / PANEL) * PANEL * depth + (column & 24) * 2 + (column & 3) * 4 + (high ? 1 : 0);
    const offset = high ? 0 : 128;
    for (let k = 0, from = weights + column * across; k < depth; k += 2, from += 2 * down) {
      store<u8>(first + k * PANEL, load<i8>(from) + offset);
      store<u8>(first + k * PANEL, load<i8>(from + down) + offset, 2);
    }
  }
}

/** Rounds one row to int16, into its lane of a group. */
function quantise(row: usize, depth: i32, lane: usize): void {
  const end = row + <usize>depth * 4;
  let largest = f32x4.splat(1e-12);
  for (let at = row; at < end; at += 16) largest = f32x4.pmax(largest, f32x4.abs(v128.load(at)));
  // The limit keeps a sum of `depth` products within 32 bits.
  const scale = inline.always(maxLane(largest)) / <f32>min(32766, i32.MAX_VALUE / (128 * depth));
  const inverse = f32x4.splat(1 / scale);
  // Adding 1.5 * 2^23 rounds to a whole number, and leaves that number in the low bits.
  const magic = f32x4.splat(12582912);
  let sums = i32x4.splat(0);
  for (let at = row, to = lane + GROUP_HEADER; at < end; at += 16, to += 32) {
    const whole = i32x4.sub(mulAdd(v128.load(at), inverse, magic), magic);
    const pairs = i16x8.narrow_i32x4_s(whole, whole);
    v128.store32_lane(to, pairs, 0);
    v128.store32_lane(to + 16, pairs, 1);
    sums = i32x4.add(sums, whole);
  }
  sums = i32x4.add(sums, v128.shuffle<i32>(sums, sums, 2, 3, 0, 1));
  store<f32>(lane, scale);
  store<i32>(lane, 128 * (i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1)), 16);
}

/** Turns the sums of 8 columns into floats. `columns` points at their scales, which their biases follow a panel later. */
function finish(out: usize, high: v128, mixed: v128, lane: usize, columns: usize): void {
  const low = i32x4.sub(i32x4.sub(mixed, i32x4.shl(high, 8)), v128.load32_splat(lane, 16));
  const rowScale = v128.load32_splat(lane);
  const highScale = f32x4.mul(rowScale, v128.load(columns));
  const lowScale = f32x4.mul(rowScale, v128.load(columns, 16));
  v128.store(out, mulAdd(f32x4.convert_i32x4_s(high), highScale, v128.load(columns, PANEL * 4)));
  v128.store(out, mulAdd(f32x4.convert_i32x4_s(low), lowScale, v128.load(columns, PANEL * 4 + 16)), 16);
}

function dot(sums: v128, pair: v128, weights: v128): v128 {
  return i32x4.add(sums, i32x4.dot_i16x8_s(pair, weights));
}

/** One row by 32 columns. */
function oneRow(lane: usize, panel: usize, panelEnd: usize, columns: usize, out: usize): void {
  let high0 = i32x4.splat(0);
  let high1 = high0;
  let high2 = high0;
  let high3 = high0;
  let mixed0 = high0;
  let mixed1 = high0;
  let mixed2 = high0;
  let mixed3 = high0;
  let x = lane + GROUP_HEADER;
  let w = panel;
  do {
    const pair = v128.load32_splat(x);
    let weights = v128.load(w);
    mixed0 = dot(mixed0, pair, weights);
    high0 = dot(high0, pair, i16x8.shr_s(weights, 8));
    weights = v128.load(w, 16);
    mixed1 = dot(mixed1, pair, weights);
    high1 = dot(high1, pair, i16x8.shr_s(weights, 8));
    weights = v128.load(w, 32);
    mixed2 = dot(mixed2, pair, weights);
    high2 = dot(high2, pair, i16x8.shr_s(weights, 8));
    weights = v128.load(w, 48);
    mixed3 = dot(mixed3, pair, weights);
    high3 = dot(high3, pair, i16x8.shr_s(weights, 8));
    x += 16;
    w += 64;
  } while (w < panelEnd);
  inline.always(finish(out, high0, mixed0, lane, columns));
  inline.always(finish(out + 32, high1, mixed1, lane, columns + 32));
  inline.always(finish(out + 64, high2, mixed2, lane, columns + 64));
  inline.always(finish(out + 96, high3, mixed3, lane, columns + 96));
}

/** Four rows by 8 columns. */
function fourRows(group: usize, strip: usize, panelEnd: usize, columns: usize, out: usize, outStride: usize): void {
  let highA = i32x4.splat(0);
  let highB = highA;
  let highC = highA;
  let highD = highA;
  let mixedA = highA;
  let mixedB = highA;
  let mixedC = highA;
  let mixedD = highA;
  let x = group + GROUP_HEADER;
  let w = strip;
  do {
    const pairs = v128.load(x);
    const weights = v128.load(w);
    const high = i16x8.shr_s(weights, 8);
    let pair = v128.shuffle<i32>(pairs, pairs, 0, 0, 0, 0);
    highA = dot(highA, pair, high);
    mixedA = dot(mixedA, pair, weights);
    pair = v128.shuffle<i32>(pairs, pairs, 1, 1, 1, 1);
    highB = dot(highB, pair, high);
    mixedB = dot(mixedB, pair, weights);
    pair = v128.shuffle<i32>(pairs, pairs, 2, 2, 2, 2);
    highC = dot(highC, pair, high);
    mixedC = dot(mixedC, pair, weights);
    pair = v128.shuffle<i32>(pairs, pairs, 3, 3, 3, 3);
    highD = dot(highD, pair, high);
    mixedD = dot(mixedD, pair, weights);
    x += 16;
    w += 64;
  } while (w < panelEnd);
  inline.always(finish(out, highA, mixedA, group, columns));
  inline.always(finish(out + outStride, highB, mixedB, group + 4, columns));
  inline.always(finish(out + 2 * outStride, highC, mixedC, group + 8, columns));
  inline.always(finish(out + 3 * outStride, highD, mixedD, group + 12, columns));
}

/**
 * x: [rows, depth], `stride` bytes apart. columns: for each panel, its 32 scales and then its 32 biases.
 * out: whole panels are written, so rows are `outStride` >= 128 * panels bytes apart.
 * work: (rows + 3) * (2 * depth + 8) bytes.
 */
export function int8Product(
  x: usize,
  stride: usize,
  rows: i32,
  depth: i32,
  weights: usize,
  columns: usize,
  panels: i32,
  out: usize,
  outStride: usize,
  work: usize,
): void {
  const groupSize = <usize>depth * 8 + GROUP_HEADER;
  const count = <usize>rows;
  const grouped = count & ~3;
  for (let r: usize = 0; r < count; r++) quantise(x + r * stride, depth, work + (r >> 2) * groupSize + (r & 3) * 4);
  for (let p: usize = 0; p < <usize>panels; p++) {
    const panel = weights + p * PANEL * depth;
    const end = panel + PANEL * depth;
    const column = columns + p * PANEL * 8;
    const to = out + p * PANEL * 4;
    for (let r: usize = 0; r < grouped; r += 4) {
      for (let at: usize = 0; at < <usize>PANEL * 4; at += 32) {
        fourRows(work + (r >> 2) * groupSize, panel + at / 2, end, column + at, to + r * outStride + at, outStride);
      }
    }
    for (let r = grouped; r < count; r++) {
      oneRow(work + (r >> 2) * groupSize + (r & 3) * 4, panel, end, column, to + r * outStride);
    }
  }
}
