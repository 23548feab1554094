// Matrix products for training, of floats or of floats that `int16-rounding.ts` has rounded. A matrix is row-major,
// with no gaps between its rows.

import { roundedSize } from "./int16-rounding";
import { loadUpTo, mulAdd, storeUpTo } from "./vector";

/** Lays out B [depth, width] in panels of 8 columns, padded with zeros, for `floatProduct`. */
export function packFloat(matrix: usize, depth: i32, width: i32, out: usize): void {
  const zero = f32x4.splat(0);
  const size = <usize>width * 4;
  // Eight rows at a time, so that both the rows read and the panels written stay in the cache.
  for (let first = 0; first < depth; first += 8) {
    const last = min(first + 8, depth);
    for (let at: usize = 0; at < size; at += 32) {
      for (let k = first; k < last; k++) {
        const row = matrix + k * size;
        const to = out + at * depth + k * 32;
        v128.store(to, inline.always(loadUpTo(row + at, row + size, zero)));
        v128.store(to, inline.always(loadUpTo(row + at + 16, row + size, zero)), 16);
      }
    }
  }
}

export function transpose(matrix: usize, rows: i32, columns: i32, out: usize): void {
  const from = <usize>columns * 4;
  const to = <usize>rows * 4;
  const wholeRows = rows & ~3;
  const wholeColumns = columns & ~3;
  for (let r = 0; r < wholeRows; r += 4) {
    for (let c = 0; c < wholeColumns; c += 4) {
      const source = matrix + r * from + c * 4;
      const r0 = v128.load(source);
      const r1 = v128.load(source + from);
      const r2 = v128.load(source + 2 * from);
      const r3 = v128.load(source + 3 * from);
      const low01 = v128.shuffle<f32>(r0, r1, 0, 4, 1, 5);
      const low23 = v128.shuffle<f32>(r2, r3, 0, 4, 1, 5);
      const high01 = v128.shuffle<f32>(r0, r1, 2, 6, 3, 7);
      const high23 = v128.shuffle<f32>(r2, r3, 2, 6, 3, 7);
      const target = out + c * to + r * 4;
      v128.store(target, v128.shuffle<f64>(low01, low23, 0, 2));
      v128.store(target + to, v128.shuffle<f64>(low01, low23, 1, 3));
      v128.store(target + 2 * to, v128.shuffle<f64>(high01, high23, 0, 2));
      v128.store(target + 3 * to, v128.shuffle<f64>(high01, high23, 1, 3));
    }
  }
  for (let r = 0; r < rows; r++) {
    for (let c = r < wholeRows ? wholeColumns : 0; c < columns; c++) {
      store<f32>(out + c * to + r * 4, load<f32>(matrix + r * from + c * 4));
    }
  }
}

/** Writes 8 sums, plus the 8 values at `start` unless that is 0, where `room` bytes are left in the row. */
function finishRow(out: usize, start: usize, room: usize, left: v128, right: v128): void {
  const zero = f32x4.splat(0);
  if (room >= 32) {
    v128.store(out, start ? f32x4.add(left, v128.load(start)) : left);
    v128.store(out, start ? f32x4.add(right, v128.load(start, 16)) : right, 16);
    return;
  }
  for (let at: usize = 0; at < room; at += 16) {
    const sums = at ? right : left;
    const before = start ? inline.always(loadUpTo(start + at, start + room, zero)) : zero;
    inline.always(storeUpTo(out + at, out + room, f32x4.add(sums, before)));
  }
}

/** Adds the products of one float, or of a pair of int16, with those of four columns. */
function accumulate<T>(value: v128, columns: v128, sums: v128): v128 {
  return isFloat<T>() ? mulAdd(value, columns, sums) : i32x4.add(sums, i32x4.dot_i16x8_s(value, columns));
}

/** Whole sums as floats. A rounded row has its scale at `row`, and four columns have theirs at `columns`. */
function scaled<T>(sums: v128, row: usize, columns: usize): v128 {
  if (isFloat<T>()) return sums;
  return f32x4.mul(f32x4.mul(f32x4.convert_i32x4_s(sums), v128.load32_splat(row)), v128.load(columns));
}

function finishScaled<T>(out: usize, start: usize, room: usize, l: v128, r: v128, row: usize, columns: usize): void {
  const left = inline.always(scaled<T>(l, row, columns));
  inline.always(finishRow(out, start, room, left, inline.always(scaled<T>(r, row, columns + 16))));
}

/** Up to 4 rows by 8 columns. It must make no calls: V8 would then save the sums to the stack on every turn. */
function block<T>(
  a: usize,
  rowSize: usize,
  rows: i32,
  panel: usize,
  start: usize,
  startStride: usize,
  out: usize,
  outStride: usize,
  room: usize,
): void {
  // Rows that are missing repeat the first, and are not stored.
  const second = rows > 1 ? rowSize : 0;
  const third = rows > 2 ? 2 * rowSize : 0;
  const fourth = rows > 3 ? 3 * rowSize : 0;
  let l0 = f32x4.splat(0);
  let l1 = l0;
  let l2 = l0;
  let l3 = l0;
  let r0 = l0;
  let r1 = l0;
  let r2 = l0;
  let r3 = l0;
  let x = a;
  let w = panel;
  const end = a + rowSize - (isFloat<T>() ? 0 : 4);
  do {
    const left = v128.load(w);
    const right = v128.load(w, 16);
    let value = v128.load32_splat(x);
    l0 = inline.always(accumulate<T>(value, left, l0));
    r0 = inline.always(accumulate<T>(value, right, r0));
    value = v128.load32_splat(x + second);
    l1 = inline.always(accumulate<T>(value, left, l1));
    r1 = inline.always(accumulate<T>(value, right, r1));
    value = v128.load32_splat(x + third);
    l2 = inline.always(accumulate<T>(value, left, l2));
    r2 = inline.always(accumulate<T>(value, right, r2));
    value = v128.load32_splat(x + fourth);
    l3 = inline.always(accumulate<T>(value, left, l3));
    r3 = inline.always(accumulate<T>(value, right, r3));
    x += 4;
    w += 32;
  } while (x < end);
  inline.always(finishScaled<T>(out, start, room, l0, r0, x, w));
  if (rows > 1) inline.always(finishScaled<T>(out + outStride, start + startStride, room, l1, r1, x + second, w));
  if (rows > 2)
    inline.always(finishScaled<T>(out + 2 * outStride, start + 2 * startStride, room, l2, r2, x + third, w));
  if (rows > 3)
    inline.always(finishScaled<T>(out + 3 * outStride, start + 3 * startStride, room, l3, r3, x + fourth, w));
}

function product<T>(
  a: usize,
  rows: i32,
  rowSize: usize,
  packed: usize,
  width: i32,
  start: usize,
  startStride: usize,
  out: usize,
): void {
  const size = <usize>width * 4;
  // As many rows of A as stay in the second-level cache while every panel passes over them.
  const band = max(4, <i32>(131072 / rowSize) & ~3);
  for (let first = 0; first < rows; first += band) {
    const last = min(first + band, rows);
    for (let at: usize = 0; at < size; at += 32) {
      const panel = packed + (at / 4) * rowSize;
      for (let r = first; r < last; r += 4) {
        const from = start ? start + r * startStride + at : 0;
        block<T>(a + r * rowSize, rowSize, last - r, panel, from, startStride, out + r * size + at, size, size - at);
      }
    }
  }
}

/**
 * out [rows, width] = start + A [rows, depth] B, with B from `packFloat`. `start` is 0 for nothing, a bias with a
 * stride of 0, or `out` itself.
 */
export function floatProduct(
  a: usize,
  rows: i32,
  depth: i32,
  packed: usize,
  width: i32,
  start: usize,
  startStride: usize,
  out: usize,
): void {
  product<f32>(a, rows, <usize>depth * 4, packed, width, start, startStride, out);
}

/** The same in half the time, with A from `roundRows` and B from `packInt16`. */
export function int16Product(
  a: usize,
  rows: i32,
  depth: i32,
  packed: usize,
  width: i32,
  start: usize,
  startStride: usize,
  out: usize,
): void {
  product<i16>(a, rows, roundedSize(depth), packed, width, start, startStride, out);
}
