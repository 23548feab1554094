// Rounds both sides of a product to int16, of which a vector instruction multiplies twice as many as it does floats.
//
// Each row of A and each column of B is scaled to the same Euclidean length. By the Cauchy-Schwarz inequality, no sum
// can then overflow, however deep the product is. A vector of 200 numbers changes by about 1e-4 of its length.
//
//   a row     pairs of int16, then its scale f32
//   a panel   for 8 columns: pairs of int16 from two rows of B, then the columns' scales f32

import { sumOfSquares } from "./rows";
import { hiddenZero, loadUpTo, mulAdd, ROUNDING } from "./vector";

const LENGTH: f32 = 32000;
/** Added to a squared length, so that a vector of zeros has a scale too. */
const LEAST: f32 = 1e-30;

/** The bytes of a rounded row, or of one column of a panel. */
export function roundedSize(depth: i32): usize {
  return <usize>((depth + 1) / 2) * 4 + 4;
}

/** Rounds A [rows, depth]. It may write up to 16 bytes past the last row. */
export function roundRows(matrix: usize, rows: i32, depth: i32, out: usize): void {
  const zero = f32x4.splat(0);
  const magic = f32x4.splat(hiddenZero() + ROUNDING);
  const size = roundedSize(depth);
  for (let r = 0; r < rows; r++) {
    const row = matrix + r * depth * 4;
    const end = row + depth * 4;
    const scale = sqrt(sumOfSquares(row, depth) + LEAST) / LENGTH;
    const inverse = f32x4.splat(1 / scale);
    for (let at = row, to = out + r * size; at < end; at += 32, to += 16) {
      const low = i32x4.sub(mulAdd(inline.always(loadUpTo(at, end, zero)), inverse, magic), magic);
      const high = i32x4.sub(mulAdd(inline.always(loadUpTo(at + 16, end, zero)), inverse, magic), magic);
      v128.store(to, i16x8.narrow_i32x4_s(low, high));
    }
    store<f32>(out + (r + 1) * size - 4, scale);
  }
}

/** Rounds B [depth, width], and lays it out in panels. `work` has room for a row of whole panels. */
export function packInt16(matrix: usize, depth: i32, width: i32, out: usize, work: usize): void {
  const zero = f32x4.splat(0);
  const magic = f32x4.splat(hiddenZero() + ROUNDING);
  const size = <usize>width * 4;
  const padded = (size + 31) & ~31;
  const panelSize = 8 * roundedSize(depth);
  for (let at: usize = 0; at < padded; at += 16) v128.store(work + at, f32x4.splat(LEAST));
  for (let row = matrix; row < matrix + depth * size; row += size) {
    for (let at: usize = 0; at < size; at += 16) {
      const value = inline.always(loadUpTo(row + at, row + size, zero));
      v128.store(work + at, mulAdd(value, value, v128.load(work + at)));
    }
  }
  for (let at: usize = 0; at < padded; at += 16) {
    const scales = f32x4.div(f32x4.sqrt(v128.load(work + at)), f32x4.splat(LENGTH));
    v128.store(out + (at / 32 + 1) * panelSize - 32 + (at & 16), scales);
    v128.store(work + at, f32x4.div(f32x4.splat(1), scales));
  }
  // Sixteen rows at a time, so that both the rows read and the panels written stay in the cache.
  for (let first = 0; first < depth; first += 16) {
    const last = min(first + 16, depth);
    for (let at: usize = 0; at < padded; at += 16) {
      const inverse = v128.load(work + at);
      const panel = out + (at / 32) * panelSize + (at & 16);
      for (let k = first, row = matrix + first * size; k < last; k += 2, row += 2 * size) {
        const upper = inline.always(loadUpTo(row + at, row + size, zero));
        const lower = k + 1 < last ? inline.always(loadUpTo(row + size + at, row + 2 * size, zero)) : zero;
        const even = i32x4.shr_u(i32x4.shl(mulAdd(upper, inverse, magic), 16), 16);
        v128.store(panel + k * 16, v128.or(even, i32x4.shl(mulAdd(lower, inverse, magic), 16)));
      }
    }
  }
}
