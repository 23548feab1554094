import { mulAdd } from "./vector";

/** Lambert's continued fraction for tanh, cut after nine terms. It reaches 1 at 6.297, and is within 7e-6 throughout. */
export function tanh(value: v128): v128 {
  const x = f32x4.pmin(f32x4.pmax(value, f32x4.splat(-6.297)), f32x4.splat(6.297));
  const square = f32x4.mul(x, x);
  let above = f32x4.add(square, f32x4.splat(990));
  above = mulAdd(above, square, f32x4.splat(135135));
  above = mulAdd(above, square, f32x4.splat(4729725));
  above = mulAdd(above, square, f32x4.splat(34459425));
  let below = mulAdd(square, f32x4.splat(45), f32x4.splat(13860));
  below = mulAdd(below, square, f32x4.splat(945945));
  below = mulAdd(below, square, f32x4.splat(16216200));
  below = mulAdd(below, square, f32x4.splat(34459425));
  return f32x4.div(f32x4.mul(x, above), below);
}

export function sigmoid(value: v128): v128 {
  const half = f32x4.splat(0.5);
  return mulAdd(inline.always(tanh(f32x4.mul(value, half))), half, half);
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
