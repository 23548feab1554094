import { hiddenZero, mulAdd } from "./vector";

/**
 * out = height tanh(slope (a + b)) + 1 - height, over `size` bytes. The tanh is x p(x^2) / q(x^2), up to the limit at
 * which that reaches 1. Training has Lambert's continued fraction, cut after nine terms, which is within 7e-6. Serving
 * has a best fit with two terms fewer in each of p and q: within 6e-5, far inside the rounding of its weights.
 */
function squash(a: usize, b: usize, out: usize, size: usize, slope: f32, height: f32): void {
  const zero = hiddenZero();
  const before = f32x4.splat(zero + slope);
  const after = f32x4.splat(zero + height);
  const shift = f32x4.splat(zero + 1 - height);
  const highest = f32x4.splat(zero + (TRAINING ? 6.297 : 5.21));
  const lowest = f32x4.neg(highest);
  const p0 = f32x4.splat(zero + (TRAINING ? 34459425 : 1572.97285));
  const p1 = f32x4.splat(zero + (TRAINING ? 4729725 : 158.977164));
  const p2 = f32x4.splat(zero + 135135);
  const p3 = f32x4.splat(zero + 990);
  const q0 = TRAINING ? p0 : f32x4.splat(zero + 1573.34156);
  const q1 = f32x4.splat(zero + (TRAINING ? 16216200 : 682.380816));
  const q2 = f32x4.splat(zero + (TRAINING ? 945945 : 19.5719982));
  const q3 = f32x4.splat(zero + 13860);
  const q4 = f32x4.splat(zero + 45);
  let at: usize = 0;
  do {
    const sum = f32x4.mul(f32x4.add(v128.load(a + at), v128.load(b + at)), before);
    const x = f32x4.pmin(f32x4.pmax(sum, lowest), highest);
    const square = f32x4.mul(x, x);
    const p = f32x4.add(TRAINING ? f32x4.mul(mulAdd(f32x4.add(square, p3), square, p2), square) : square, p1);
    const q = mulAdd(TRAINING ? mulAdd(mulAdd(square, q4, q3), square, q2) : q2, square, q1);
    const ratio = f32x4.div(f32x4.mul(x, mulAdd(p, square, p0)), mulAdd(q, square, q0));
    v128.store(out + at, mulAdd(ratio, after, shift));
    at += 16;
  } while (at < size);
}

/** Each of these works on `size` bytes of floats. The first two add `addend` to `values`, and write over `values`. */
export function sigmoidOfSum(values: usize, addend: usize, size: usize): void {
  squash(values, addend, values, size, 0.5, 0.5);
}

export function tanhOfSum(values: usize, addend: usize, size: usize): void {
  squash(values, addend, values, size, 1, 1);
}

export function tanh(values: usize, out: usize, size: usize): void {
  squash(values, values, out, size, 0.5, 1);
}
