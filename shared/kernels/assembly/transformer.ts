// What a transformer's layer computes between its matrix products, and the gradients.

import { exponentials, softmax } from "./softmax";
import { hiddenZero, loadUpTo, mulAdd, storeUpTo, sumLanes } from "./vector";

function meanOf(row: usize, size: usize): v128 {
  let sums = f32x4.splat(0);
  for (let at: usize = 0; at < size; at += 16) sums = f32x4.add(sums, v128.load(row + at));
  return f32x4.splat(sumLanes(sums) / <f32>(size / 4));
}

function inverseDeviationOf(row: usize, size: usize, mean: v128, epsilon: f32): v128 {
  let squares = f32x4.splat(0);
  for (let at: usize = 0; at < size; at += 16) {
    const centred = f32x4.sub(v128.load(row + at), mean);
    squares = mulAdd(centred, centred, squares);
  }
  return f32x4.splat(1 / sqrt(sumLanes(squares) / <f32>(size / 4) + epsilon));
}

/** `width` is a multiple of 4. */
export function layerNorm(x: usize, rows: i32, width: i32, gain: usize, bias: usize, epsilon: f32, out: usize): void {
  const size = <usize>width * 4;
  for (let row: usize = 0; row < <usize>rows * size; row += size) {
    const mean = meanOf(x + row, size);
    const inverse = inverseDeviationOf(x + row, size, mean, epsilon);
    for (let at: usize = 0; at < size; at += 16) {
      const normal = f32x4.mul(f32x4.sub(v128.load(x + row + at), mean), inverse);
      v128.store(out + row + at, mulAdd(normal, v128.load(gain + at), v128.load(bias + at)));
    }
  }
}

/** Writes `dX`, and adds to `dGain`. */
export function layerNormGradient(
  x: usize,
  rows: i32,
  width: i32,
  gain: usize,
  epsilon: f32,
  dOut: usize,
  dX: usize,
  dGain: usize,
): void {
  const size = <usize>width * 4;
  for (let row: usize = 0; row < <usize>rows * size; row += size) {
    const mean = meanOf(x + row, size);
    const inverse = inverseDeviationOf(x + row, size, mean, epsilon);
    let sums = f32x4.splat(0);
    let products = sums;
    for (let at: usize = 0; at < size; at += 16) {
      const normal = f32x4.mul(f32x4.sub(v128.load(x + row + at), mean), inverse);
      const slope = v128.load(dOut + row + at);
      const dNormal = f32x4.mul(slope, v128.load(gain + at));
      v128.store(dGain + at, mulAdd(slope, normal, v128.load(dGain + at)));
      sums = f32x4.add(sums, dNormal);
      products = mulAdd(dNormal, normal, products);
    }
    const shift = f32x4.splat(sumLanes(sums) / <f32>width);
    const tilt = f32x4.splat(sumLanes(products) / <f32>width);
    for (let at: usize = 0; at < size; at += 16) {
      const normal = f32x4.mul(f32x4.sub(v128.load(x + row + at), mean), inverse);
      const dNormal = f32x4.mul(v128.load(dOut + row + at), v128.load(gain + at));
      v128.store(dX + row + at, f32x4.mul(f32x4.sub(dNormal, mulAdd(normal, tilt, shift)), inverse));
    }
  }
}

/**
 * Writes x Φ(x) and its derivative, for rows whose `width` is a multiple of 4. The normal distribution's tail is its
 * density times a polynomial, within 1e-7: formula 26.2.17 of Abramowitz and Stegun.
 */
export function gelu(x: usize, rows: i32, width: i32, out: usize, slopes: usize): void {
  const size = <usize>width * 4;
  const zero = hiddenZero();
  const one = f32x4.splat(zero + 1);
  const minusHalf = f32x4.splat(zero - 0.5);
  const peak = f32x4.splat(zero + 0.39894228);
  const p = f32x4.splat(zero + 0.2316419);
  const b1 = f32x4.splat(zero + 0.31938153);
  const b2 = f32x4.splat(zero - 0.356563782);
  const b3 = f32x4.splat(zero + 1.781477937);
  const b4 = f32x4.splat(zero - 1.821255978);
  const b5 = f32x4.splat(zero + 1.330274429);
  for (let row: usize = 0; row < <usize>rows * size; row += size) {
    for (let at = row; at < row + size; at += 16) {
      const value = v128.load(x + at);
      v128.store(slopes + at, f32x4.mul(f32x4.mul(value, value), minusHalf));
    }
    exponentials(slopes + row, size, 0, slopes + row);
    for (let at = row; at < row + size; at += 16) {
      const value = v128.load(x + at);
      const density = f32x4.mul(v128.load(slopes + at), peak);
      const t = f32x4.div(one, mulAdd(f32x4.abs(value), p, one));
      const series = mulAdd(mulAdd(mulAdd(mulAdd(t, b5, b4), t, b3), t, b2), t, b1);
      const tail = f32x4.mul(f32x4.mul(series, t), density);
      const below = v128.bitselect(tail, f32x4.sub(one, tail), i32x4.shr_s(value, 31));
      v128.store(out + at, f32x4.mul(value, below));
      v128.store(slopes + at, mulAdd(value, density, below));
    }
  }
}

/** out[j] = scale (vector · row j), for `count` rows of `size` bytes that lie `stride` apart. */
function dots(vector: usize, rows: usize, stride: usize, count: i32, size: usize, scale: f32, out: usize): void {
  const zero = f32x4.splat(0);
  for (let j = 0; j < count; j++) {
    const row = rows + j * stride;
    let sums = zero;
    for (let at: usize = 0; at < size; at += 16) {
      const value = inline.always(loadUpTo(vector + at, vector + size, zero));
      sums = mulAdd(value, inline.always(loadUpTo(row + at, row + size, zero)), sums);
    }
    store<f32>(out + j * 4, scale * sumLanes(sums));
  }
}

/** Adds weights[j] times source j to target j. With a stride of 0, one source is spread, or one target gathers. */
function addScaled(
  weights: usize,
  count: i32,
  size: usize,
  sources: usize,
  sourceStride: usize,
  targets: usize,
  targetStride: usize,
): void {
  const zero = f32x4.splat(0);
  for (let j = 0; j < count; j++) {
    const weight = v128.load32_splat(weights + j * 4);
    const from = sources + j * sourceStride;
    const to = targets + j * targetStride;
    for (let at: usize = 0; at < size; at += 16) {
      const before = inline.always(loadUpTo(to + at, to + size, zero));
      const sum = mulAdd(weight, inline.always(loadUpTo(from + at, from + size, zero)), before);
      inline.always(storeUpTo(to + at, to + size, sum));
    }
  }
}

/** Adds one sequence's self-attention to `out`, [length, width]. `x` is [length, 3 width]; `work` holds `length` floats. */
export function attention(x: usize, length: i32, width: i32, heads: i32, work: usize, out: usize): void {
  const row = <usize>width * 4;
  const size = row / heads;
  const scale = <f32>1 / sqrt(<f32>(width / heads));
  for (let head: usize = 0; head < row; head += size) {
    for (let i = 0; i < length; i++) {
      dots(x + head + i * 3 * row, x + head + row, 3 * row, length, size, scale, work);
      softmax(work, length, work);
      addScaled(work, length, size, x + head + 2 * row, 3 * row, out + head + i * row, 0);
    }
  }
}

/** Adds to `dX`. The probabilities are computed again, so that none need be kept. `work` holds twice `length` floats. */
export function attentionGradient(
  x: usize,
  length: i32,
  width: i32,
  heads: i32,
  work: usize,
  dOut: usize,
  dX: usize,
): void {
  const row = <usize>width * 4;
  const stride = 3 * row;
  const size = row / heads;
  const scale = <f32>1 / sqrt(<f32>(width / heads));
  const dScores = work + length * 4;
  for (let head: usize = 0; head < row; head += size) {
    const keys = head + row;
    const values = keys + row;
    for (let i = 0; i < length; i++) {
      const query = head + i * stride;
      const slope = dOut + head + i * row;
      dots(x + query, x + keys, stride, length, size, scale, work);
      softmax(work, length, work);
      dots(slope, x + values, stride, length, size, scale, dScores);
      let mean: f32 = 0;
      for (let j = 0; j < length * 4; j += 4) mean += load<f32>(work + j) * load<f32>(dScores + j);
      for (let j = 0; j < length * 4; j += 4)
        store<f32>(dScores + j, load<f32>(work + j) * (load<f32>(dScores + j) - mean));
      addScaled(work, length, size, slope, 0, dX + values, stride);
      addScaled(dScores, length, size, x + query, 0, dX + keys, stride);
      addScaled(dScores, length, size, x + keys, stride, dX + query, 0);
    }
  }
}
