// Sums over the rows of a float matrix [rows, width].

import { loadUpTo, mulAdd, storeUpTo, sumLanes } from "./vector";

function addScaled(out: usize, row: usize, size: usize, weight: v128): void {
  const zero = f32x4.splat(0);
  let at: usize = 0;
  for (; at + 16 <= size; at += 16) v128.store(out + at, mulAdd(v128.load(row + at), weight, v128.load(out + at)));
  if (at === size) return;
  const rest = mulAdd(loadUpTo(row + at, row + size, zero), weight, loadUpTo(out + at, out + size, zero));
  storeUpTo(out + at, out + size, rest);
}

/** For each of `count` entries, out[target] += weight * table[source]. */
export function embeddingBag(
  table: usize,
  width: i32,
  sources: usize,
  targets: usize,
  weights: usize,
  count: i32,
  out: usize,
): void {
  const size = <usize>width * 4;
  for (let at: usize = 0; at < <usize>count * 4; at += 4) {
    const to = out + load<usize>(targets + at) * size;
    addScaled(to, table + load<usize>(sources + at) * size, size, v128.load32_splat(weights + at));
  }
}

/** Adds every row to `out` [width]. */
export function sumRows(matrix: usize, rows: i32, width: i32, out: usize): void {
  const size = <usize>width * 4;
  for (let r = 0; r < rows; r++) addScaled(out, matrix + r * size, size, f32x4.splat(1));
}

export function sumOfSquares(values: usize, count: i32): f32 {
  const end = values + <usize>count * 4;
  let sums = f32x4.splat(0);
  for (let at = values; at < end; at += 16) {
    const value = inline.always(loadUpTo(at, end, f32x4.splat(0)));
    sums = mulAdd(value, value, sums);
  }
  return sumLanes(sums);
}

/** The largest value in each column of `rows` rows, to `out`, and the first row that has it, plus `first`, to `chosen`. */
export function maxRows(matrix: usize, rows: i32, width: i32, first: i32, out: usize, chosen: usize): void {
  const size = <usize>width * 4;
  for (let at: usize = 0; at < size; at += 16) {
    let largest = v128.load(matrix + at);
    let where = i32x4.splat(first);
    for (let r = 1; r < rows; r++) {
      const value = v128.load(matrix + r * size + at);
      where = v128.bitselect(i32x4.splat(first + r), where, f32x4.gt(value, largest));
      largest = f32x4.pmax(largest, value);
    }
    v128.store(out + at, largest);
    v128.store(chosen + at, where);
  }
}

/** Copies `size` bytes of each of `rows` rows. It may close the gaps between rows in place. */
export function copyRows(from: usize, fromStride: usize, rows: usize, size: usize, to: usize, toStride: usize): void {
  for (let r: usize = 0; r < rows; r++) memory.copy(to + r * toStride, from + r * fromStride, size);
}

/** Copies to each row of `out`, or adds to it, `size` bytes of the row of `table` that `places` [rows] i32 names. */
export function gatherRows(
  table: usize,
  stride: usize,
  places: usize,
  rows: usize,
  size: usize,
  adds: bool,
  out: usize,
  outStride: usize,
): void {
  for (let r: usize = 0, to = out; r < rows; r++, to += outStride) {
    const from = table + load<usize>(places + r * 4) * stride;
    for (let at: usize = 0; at < size; at += 16) {
      v128.store(to + at, adds ? f32x4.add(v128.load(to + at), v128.load(from + at)) : v128.load(from + at));
    }
  }
}

/**
 * out [width] = the sum of `count` rows of an int8 table, each times its weight. It works on 16 columns at a time, so it
 * reads past the table and writes past `width`.
 */
export function int8Bag(table: usize, width: usize, rows: usize, weights: usize, count: usize, out: usize): void {
  for (let column: usize = 0; column < width; column += 16) {
    let sums0 = f32x4.splat(0);
    let sums1 = sums0;
    let sums2 = sums0;
    let sums3 = sums0;
    for (let at: usize = 0; at < count * 4; at += 4) {
      const row = table + load<usize>(rows + at) * width + column;
      const weight = v128.load32_splat(weights + at);
      const low = v128.load8x8_s(row);
      const high = v128.load8x8_s(row, 8);
      sums0 = mulAdd(f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(low)), weight, sums0);
      sums1 = mulAdd(f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_s(low)), weight, sums1);
      sums2 = mulAdd(f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(high)), weight, sums2);
      sums3 = mulAdd(f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_s(high)), weight, sums3);
    }
    v128.store(out + column * 4, sums0);
    v128.store(out + column * 4, sums1, 16);
    v128.store(out + column * 4, sums2, 32);
    v128.store(out + column * 4, sums3, 48);
  }
}

/** out [width] += `share` times the sum of `count` int8 rows that lie end to end, times each column's scale. */
export function poolInt8(rows: usize, count: usize, width: usize, scales: usize, share: f32, out: usize): void {
  const shares = f32x4.splat(share);
  for (let column: usize = 0; column < width; column += 8) {
    let sums = i16x8.splat(0);
    for (let at = rows + column; at < rows + count * width; at += width) sums = i16x8.add(sums, v128.load8x8_s(at));
    const at = column * 4;
    const low = f32x4.mul(f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(sums)), v128.load(scales + at));
    v128.store(out + at, mulAdd(low, shares, v128.load(out + at)));
    if (column + 4 === width) return;
    const high = f32x4.mul(f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_s(sums)), v128.load(scales + at, 16));
    v128.store(out + at, mulAdd(high, shares, v128.load(out + at, 16)), 16);
  }
}
