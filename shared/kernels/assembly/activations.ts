import { mulAdd } from "./vector";

/**
 * out = height tanh(slope (a + b)) + 1 - height, over `size` bytes. The tanh is Lambert's continued fraction, cut
 * after nine terms: it reaches 1 at 6.297, and is within 7e-6 throughout.
 */
function squash(a: usize, b: usize, out: usize, size: usize, slope: f32, height: f32): void {
  // V8 would build each of these anew on every turn if it stood inside the loop.
  const before = f32x4.splat(slope);
  const after = f32x4.splat(height);
  const shift = f32x4.splat(1 - height);
  const highest = f32x4.splat(6.297);
  const lowest = f32x4.splat(-6.297);
  const both0 = f32x4.splat(34459425);
  const above1 = f32x4.splat(4729725);
  const above2 = f32x4.splat(135135);
  const above3 = f32x4.splat(990);
  const below1 = f32x4.splat(16216200);
  const below2 = f32x4.splat(945945);
  const below3 = f32x4.splat(13860);
  const below4 = f32x4.splat(45);
  let at: usize = 0;
  do {
    const sum = f32x4.mul(f32x4.add(v128.load(a + at), v128.load(b + at)), before);
    const x = f32x4.pmin(f32x4.pmax(sum, lowest), highest);
    const square = f32x4.mul(x, x);
    const above = mulAdd(mulAdd(mulAdd(f32x4.add(square, above3), square, above2), square, above1), square, both0);
    const below = mulAdd(mulAdd(mulAdd(mulAdd(square, below4, below3), square, below2), square, below1), square, both0);
    v128.store(out + at, mulAdd(f32x4.div(f32x4.mul(x, above), below), after, shift));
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
