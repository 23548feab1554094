// out = x W + bias, for int8 weights with a scale for each column.
//
// Each row of x is rounded to 16 bits on a scale of its own, and the sums are whole numbers. So a row's result is the
// same to the bit whichever rows it is computed with, and on every processor.

import { maxLane, mulAdd } from "./vector";

/** Columns are taken 16 at a time. A panel holds, for each two rows of W, their 16 pairs as int16: 64 bytes. */
const PANEL = 16;

/** Lays out W [depth, width] in panels; `depth` is a multiple of 4, and `down` and `across` are W's strides. `out` starts as zeros, which pad it. */
export function packInt8(weights: usize, depth: i32, width: i32, down: i32, across: i32, out: usize): void {
  const pairs = depth >> 1;
  for (let k = 0; k < depth; k++) {
    for (let column = 0; column < width; column++) {
      const at = ((column / PANEL) * pairs + (k >> 1)) * 64 + (column % PANEL) * 4 + (k & 1) * 2;
      store<i16>(out + at, load<i8>(weights + k * down + column * across));
    }
  }
}

/** Rounds one row to int16, and returns the scale that undoes it. */
function quantise(row: usize, depth: i32, out: usize): f32 {
  const end = row + <usize>depth * 4;
  let largest = f32x4.splat(1e-12);
  for (let at = row; at < end; at += 16) {
    largest = f32x4.pmax(largest, f32x4.abs(v128.load(at)));
  }
  // The limit keeps a sum of `depth` products within 32 bits.
  const scale = inline.always(maxLane(largest)) / <f32>min(32766, i32.MAX_VALUE / (128 * depth));
  const inverse = f32x4.splat(1 / scale);
  // Adding 1.5 * 2^23 rounds to a whole number, and leaves that number in the low bits.
  const magic = f32x4.splat(12582912);
  for (let at = row, to = out; at < end; at += 16, to += 8) {
    const whole = i32x4.sub(mulAdd(v128.load(at), inverse, magic), magic);
    v128.store64_lane(to, i16x8.narrow_i32x4_s(whole, whole), 0);
  }
  return scale;
}

/** Turns four sums into floats. `column` points at four scales, followed a panel later by their four biases. */
function finish(out: usize, sums: v128, rowScale: v128, column: usize): void {
  const scale = f32x4.mul(rowScale, v128.load(column));
  v128.store(out, mulAdd(f32x4.convert_i32x4_s(sums), scale, v128.load(column, PANEL * 4)));
}

function finishFour(out: usize, s0: v128, s1: v128, s2: v128, s3: v128, rowScale: v128, columns: usize): void {
  inline.always(finish(out, s0, rowScale, columns));
  inline.always(finish(out + 16, s1, rowScale, columns + 16));
  inline.always(finish(out + 32, s2, rowScale, columns + 32));
  inline.always(finish(out + 48, s3, rowScale, columns + 48));
}

function dot(sums: v128, pair: v128, weights: v128): v128 {
  return i32x4.add(sums, i32x4.dot_i16x8_s(pair, weights));
}

// V8 does all of a loop's loads first, so a turn can load only as many vectors as the sums leave registers for.

/** One row by one panel. */
function oneRow(row: usize, panel: usize, panelEnd: usize, columns: usize, out: usize): void {
  let s0 = i32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let x = row;
  let w = panel;
  do {
    const first = v128.load32_splat(x, 4);
    const second = v128.load32_splat(x, 8);
    s0 = dot(dot(s0, first, v128.load(w)), second, v128.load(w, 64));
    s1 = dot(dot(s1, first, v128.load(w, 16)), second, v128.load(w, 80));
    s2 = dot(dot(s2, first, v128.load(w, 32)), second, v128.load(w, 96));
    s3 = dot(dot(s3, first, v128.load(w, 48)), second, v128.load(w, 112));
    x += 8;
    w += 128;
  } while (w < panelEnd);
  inline.always(finishFour(out, s0, s1, s2, s3, v128.load32_splat(row), columns));
}

/** Two rows by one panel, so that each load of weights serves twice. */
function twoRows(
  row: usize,
  stride: usize,
  panel: usize,
  panelEnd: usize,
  columns: usize,
  out: usize,
  outStride: usize,
): void {
  let a0 = i32x4.splat(0);
  let a1 = a0;
  let a2 = a0;
  let a3 = a0;
  let b0 = a0;
  let b1 = a0;
  let b2 = a0;
  let b3 = a0;
  let x = row;
  let w = panel;
  do {
    const first = v128.load32_splat(x, 4);
    const second = v128.load32_splat(x + stride, 4);
    let weights = v128.load(w);
    a0 = dot(a0, first, weights);
    b0 = dot(b0, second, weights);
    weights = v128.load(w, 16);
    a1 = dot(a1, first, weights);
    b1 = dot(b1, second, weights);
    weights = v128.load(w, 32);
    a2 = dot(a2, first, weights);
    b2 = dot(b2, second, weights);
    weights = v128.load(w, 48);
    a3 = dot(a3, first, weights);
    b3 = dot(b3, second, weights);
    x += 4;
    w += 64;
  } while (w < panelEnd);
  inline.always(finishFour(out, a0, a1, a2, a3, v128.load32_splat(row), columns));
  inline.always(finishFour(out + outStride, b0, b1, b2, b3, v128.load32_splat(row + stride), columns));
}

/**
 * x: [rows, depth], `stride` bytes apart. columns: for each panel, its 16 scales and then its 16 biases.
 * out: whole panels are written, so rows are `outStride` >= 64 * panels bytes apart. work: rows * (2 * depth + 16) bytes.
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
  // A rounded row is its scale, then its values.
  const size = <usize>depth * 2 + 4;
  for (let r: usize = 0; r < <usize>rows; r++) {
    store<f32>(work + r * size, quantise(x + r * stride, depth, work + r * size + 4));
  }
  const panelSize = <usize>depth * PANEL * 2;
  for (let p: usize = 0; p < <usize>panels; p++) {
    const panel = weights + p * panelSize;
    const end = panel + panelSize;
    const column = columns + p * PANEL * 8;
    let r: usize = 0;
    for (; r + 2 <= <usize>rows; r += 2) {
      twoRows(work + r * size, size, panel, end, column, out + r * outStride + p * PANEL * 4, outStride);
    }
    if (r < <usize>rows) oneRow(work + r * size, panel, end, column, out + r * outStride + p * PANEL * 4);
  }
}
