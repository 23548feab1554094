import { constant, mulAdd } from "./vector";

/**
 * out = height tanh(slope (a + b)) + 1 - height, over `size` bytes. The tanh is x p(x^2) / q(x^2), up to the limit at
 * which that reaches 1. Training has Lambert's continued fraction, cut after nine terms, which is within 7e-6. Serving
 * has a best fit with two terms fewer in each of p and q: within 6e-5, far inside the rounding of its weights.
 */
function squash(a: usize, b: usize, out: usize, size: usize, slope: f32, height: f32): void {
  const before = constant(slope);
  const after = constant(height);
  const shift = constant(1 - height);
  const highest = constant(TRAINING ? 6.297 : 5.21);
  const lowest = f32x4.neg(highest);
  const p0 = constant(TRAINING ? 34459425 : 1572.97285);
  const p1 = constant(TRAINING ? 4729725 : 158.977164);
  const p2 = constant(135135);
  const p3 = constant(990);
  const q0 = TRAINING ? p0 : constant(1573.34156);
  const q1 = constant(TRAINING ? 16216200 : 682.380816);
  const q2 = constant(TRAINING ? 945945 : 19.5719982);
  const q3 = constant(13860);
  const q4 = constant(45);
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

/** e to a power that is not positive, to about 3e-7 of its value. Below -80 it stays at e^-80. */
export function exp(value: v128): v128 {
  const x = f32x4.pmax(value, f32x4.splat(-80));
  // Adding 1.5 * 2^23 rounds to a whole number, and leaves that number in the low bits.
  const magic = f32x4.splat(12582912);
  const shifted = mulAdd(x, f32x4.splat(<f32>Math.LOG2E), magic);
  const rest = mulAdd(f32x4.sub(shifted, magic), f32x4.splat(<f32>-Math.LN2), x);
  let series = mulAdd(rest, f32x4.splat(1.0 / 720), f32x4.splat(1.0 / 120));
  series = mulAdd(series, rest, f32x4.splat(1.0 / 24));
  series = mulAdd(series, rest, f32x4.splat(1.0 / 6));
  series = mulAdd(series, rest, f32x4.splat(0.5));
  series = mulAdd(series, rest, f32x4.splat(1));
  series = mulAdd(series, rest, f32x4.splat(1));
  return i32x4.add(series, i32x4.shl(shifted, 23));
}
