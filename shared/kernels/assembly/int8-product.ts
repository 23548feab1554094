// out = x W + bias, for int8 weights with a scale for each column.
//
// Each row of x is rounded to 16 bits on a scale of its own, and the sums are whole numbers. So a row's result is the
// same to the bit whichever rows it is computed with, and on every processor.
//
// The work is done by `i32x4.dot_i16x8_s` and the `i32x4.add` after it: 8 multiply-adds for the two.
//
// workerd checks the bounds of every load, so the layout is chosen for few loads. A 16-bit lane holds the weights of
// two columns, as 256 high + (low + 128). One shift gives the high ones. The lane as it stands gives a mixed sum, from
// which the low column's follows at the end, even if that sum has wrapped around.
//
//   matrix   the weights in panels, then the scales [32 panels] f32, then the biases [32 panels] f32

import { hiddenZero, maxLane, mulAdd, ROUNDING, sumIntegerLanes } from "./vector";

/** Columns are taken 32 at a time. For each two rows of W, a panel has four vectors of 8 columns: 64 bytes. */
const PANEL: usize = 32;

/** A rounded row of x begins with its scale and its sum times 128, each in all lanes of a vector. */
const HEADER: usize = 32;

export function biasesOf(matrix: usize, depth: usize, panels: usize): usize {
  return matrix + panels * PANEL * (depth + 4);
}

/**
 * Lays out W [depth, width], or its transpose if `byRow`, in panels. `depth` is a multiple of 4. It reads on to the end
 * of the last panel: the columns past `width` hold whatever lies there.
 */
export function packInt8(weights: usize, depth: usize, width: usize, byRow: bool, matrix: usize): void {
  const offset = i16x8.splat(128);
  for (let column: usize = 0; column < width; column += 8) {
    let to = matrix + (column & ~(PANEL - 1)) * depth + (column & (PANEL - 1)) * 2;
    for (let k: usize = 0; k < depth; k += 2, to += 2 * PANEL) {
      // Each 16-bit lane gets one column's weights in rows k and k + 1.
      let pairs = offset;
      if (byRow) {
        const from = weights + column * depth + k;
        pairs = v128.load16_lane(from + depth, v128.load16_splat(from), 1);
        pairs = v128.load16_lane(from + 3 * depth, v128.load16_lane(from + 2 * depth, pairs, 2), 3);
        pairs = v128.load16_lane(from + 5 * depth, v128.load16_lane(from + 4 * depth, pairs, 4), 5);
        pairs = v128.load16_lane(from + 7 * depth, v128.load16_lane(from + 6 * depth, pairs, 6), 7);
      } else {
        const from = weights + k * width + column;
        const first = v128.load64_zero(from);
        const second = v128.load64_zero(from + width);
        pairs = i8x16.shuffle(first, second, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
      }
      v128.store(
        to,
        v128.xor(i8x16.shuffle(pairs, pairs, 8, 0, 9, 1, 10, 2, 11, 3, 12, 4, 13, 5, 14, 6, 15, 7), offset),
      );
    }
  }
}

function largestOf(row: usize, depth: usize): f32 {
  const end = row + depth * 4;
  // Floats that are not negative sort as their bits do, and whole numbers are compared sooner.
  const magnitude = i32x4.shr_u(i32x4.splat(-1), 1);
  let largest = f32x4.splat(1e-12);
  for (let at = row; at < end; at += 16) largest = i32x4.max_s(largest, v128.and(v128.load(at), magnitude));
  return maxLane(largest);
}

/** Rounds one row to int16. No number in it is beyond `bound`; if that is 0, it looks for the largest. */
function quantise(row: usize, depth: usize, bound: f32, out: usize): void {
  const end = row + depth * 4;
  // The limit keeps a sum of `depth` products within 32 bits.
  const scale = (bound > 0 ? bound : largestOf(row, depth)) / <f32>min(32766, i32.MAX_VALUE / (128 * <i32>depth));
  const inverse = f32x4.splat(1 / scale);
  const magic = f32x4.splat(hiddenZero() + ROUNDING);
  let sums = i32x4.splat(0);
  for (let at = row, to = out + HEADER; at < end; at += 32, to += 16) {
    const low = i32x4.sub(mulAdd(v128.load(at), inverse, magic), magic);
    const high = at + 16 < end ? i32x4.sub(mulAdd(v128.load(at, 16), inverse, magic), magic) : i32x4.splat(0);
    v128.store(to, i16x8.narrow_i32x4_s(low, high));
    sums = i32x4.add(sums, i32x4.add(low, high));
  }
  v128.store(out, f32x4.splat(scale));
  v128.store(out, i32x4.splat(128 * inline.always(sumIntegerLanes(sums))), 16);
}

/** Turns the sums of 8 columns into floats. */
function finish(out: usize, high: v128, mixed: v128, x: usize, scales: usize, biases: usize): void {
  const low = i32x4.sub(i32x4.sub(mixed, i32x4.shl(high, 8)), v128.load(x, 16));
  const rowScale = v128.load(x);
  const highScale = f32x4.mul(rowScale, v128.load(scales));
  const lowScale = f32x4.mul(rowScale, v128.load(scales, 16));
  v128.store(out, mulAdd(f32x4.convert_i32x4_s(high), highScale, v128.load(biases)));
  v128.store(out, mulAdd(f32x4.convert_i32x4_s(low), lowScale, v128.load(biases, 16)), 16);
}

function dot(sums: v128, pair: v128, weights: v128): v128 {
  return i32x4.add(sums, i32x4.dot_i16x8_s(pair, weights));
}

/** One row by 32 columns at a time. Unrolling either product's inner loop makes V8 spill its sums. */
function oneRow(x: usize, matrix: usize, depth: usize, panels: usize, out: usize): void {
  // V8 works out a limit for each offset that it checks. After these loads it has them, and keeps them out of the loop.
  v128.load(matrix, 32);
  v128.load(matrix, 48);
  v128.load(matrix, 16);
  v128.load(matrix);
  v128.load32_splat(x);
  const size = panels * PANEL * 4;
  const scales = matrix + panels * PANEL * depth;
  let w = matrix;
  for (let at: usize = 0; at < size; at += PANEL * 4) {
    let high0 = i32x4.splat(0);
    let high1 = high0;
    let high2 = high0;
    let high3 = high0;
    let mixed0 = high0;
    let mixed1 = high0;
    let mixed2 = high0;
    let mixed3 = high0;
    let values = x + HEADER;
    const end = w + PANEL * depth;
    do {
      const pair = v128.load32_splat(values);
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
      values += 4;
      w += 64;
    } while (w < end);
    const scale = scales + at;
    inline.always(finish(out + at, high0, mixed0, x, scale, scale + size));
    inline.always(finish(out + at + 32, high1, mixed1, x, scale + 32, scale + size + 32));
    inline.always(finish(out + at + 64, high2, mixed2, x, scale + 64, scale + size + 64));
    inline.always(finish(out + at + 96, high3, mixed3, x, scale + 96, scale + size + 96));
  }
}

/** Rows a and b by 16 columns at a time. */
function twoRows(a: usize, b: usize, matrix: usize, depth: usize, panels: usize, outA: usize, outB: usize): void {
  v128.load(matrix, 16);
  v128.load(matrix);
  v128.load32_splat(a);
  const size = panels * PANEL * 4;
  const scales = matrix + panels * PANEL * depth;
  for (let at: usize = 0; at < size; at += PANEL * 2) {
    let highA0 = i32x4.splat(0);
    let highA1 = highA0;
    let highB0 = highA0;
    let highB1 = highA0;
    let mixedA0 = highA0;
    let mixedA1 = highA0;
    let mixedB0 = highA0;
    let mixedB1 = highA0;
    let valuesA = a + HEADER;
    let valuesB = b + HEADER;
    let w = matrix + (at / (PANEL * 4)) * PANEL * depth + (at % (PANEL * 4)) / 2;
    const end = w + PANEL * depth;
    do {
      const pairA = v128.load32_splat(valuesA);
      const pairB = v128.load32_splat(valuesB);
      let weights = v128.load(w);
      let high = i16x8.shr_s(weights, 8);
      mixedA0 = dot(mixedA0, pairA, weights);
      highA0 = dot(highA0, pairA, high);
      mixedB0 = dot(mixedB0, pairB, weights);
      highB0 = dot(highB0, pairB, high);
      weights = v128.load(w, 16);
      high = i16x8.shr_s(weights, 8);
      mixedA1 = dot(mixedA1, pairA, weights);
      highA1 = dot(highA1, pairA, high);
      mixedB1 = dot(mixedB1, pairB, weights);
      highB1 = dot(highB1, pairB, high);
      valuesA += 4;
      valuesB += 4;
      w += 64;
    } while (w < end);
    const scale = scales + at;
    inline.always(finish(outA + at, highA0, mixedA0, a, scale, scale + size));
    inline.always(finish(outA + at + 32, highA1, mixedA1, a, scale + 32, scale + size + 32));
    inline.always(finish(outB + at, highB0, mixedB0, b, scale, scale + size));
    inline.always(finish(outB + at + 32, highB1, mixedB1, b, scale + 32, scale + size + 32));
  }
}

/**
 * x: [rows, depth], `stride` bytes apart, with a `bound` as for `quantise`. out: rows of whole panels, `outStride` bytes apart.
 * places: [rows] i32, the row of `out` for each row of x; or 0, for the same row. work: 4 * depth + 128 bytes.
 */
export function int8Product(
  x: usize,
  stride: usize,
  rows: usize,
  bound: f32,
  matrix: usize,
  depth: usize,
  panels: usize,
  out: usize,
  outStride: usize,
  places: usize,
  work: usize,
): void {
  const second = work + ((HEADER + depth * 2 + 15) & ~15);
  for (let r: usize = 0; r < rows; r += 2) {
    const to = out + (places ? load<usize>(places + r * 4) : r) * outStride;
    quantise(x + r * stride, depth, bound, work);
    if (r + 1 === rows) {
      oneRow(work, matrix, depth, panels, to);
      return;
    }
    quantise(x + (r + 1) * stride, depth, bound, second);
    twoRows(
      work,
      second,
      matrix,
      depth,
      panels,
      to,
      out + (places ? load<usize>(places + r * 4, 4) : r + 1) * outStride,
    );
  }
}
