import { hiddenZero, loadUpTo, maxLane, mulAdd, ROUNDING, storeUpTo, sumLanes } from "./vector";

/** Writes e^(score - top) for `size` bytes of scores, and returns their sum. Each is within 3e-7, and at least e^-80. */
export function exponentials(scores: usize, size: usize, top: f32, out: usize): f32 {
  const zero = hiddenZero();
  const tops = f32x4.splat(top);
  const lowest = f32x4.splat(zero - 80);
  const absent = f32x4.splat(zero - Infinity);
  const magic = f32x4.splat(zero + ROUNDING);
  const log2e = f32x4.splat(zero + <f32>Math.LOG2E);
  const minusLn2 = f32x4.splat(zero - <f32>Math.LN2);
  const one = f32x4.splat(zero + 1);
  const term2 = f32x4.splat(zero + 0.5);
  const term3 = f32x4.splat(zero + 1.0 / 6);
  const term4 = f32x4.splat(zero + 1.0 / 24);
  const term5 = f32x4.splat(zero + 1.0 / 120);
  const term6 = f32x4.splat(zero + 1.0 / 720);
  let sums = f32x4.splat(0);
  for (let at: usize = 0; at < size; at += 16) {
    const score = inline.always(loadUpTo(scores + at, scores + size, absent));
    const x = f32x4.pmax(f32x4.sub(score, tops), lowest);
    const shifted = mulAdd(x, log2e, magic);
    const rest = mulAdd(f32x4.sub(shifted, magic), minusLn2, x);
    const high = mulAdd(mulAdd(mulAdd(rest, term6, term5), rest, term4), rest, term3);
    const series = mulAdd(mulAdd(mulAdd(high, rest, term2), rest, one), rest, one);
    const power = i32x4.add(series, i32x4.shl(shifted, 23));
    sums = f32x4.add(sums, power);
    inline.always(storeUpTo(out + at, out + size, power));
  }
  return sumLanes(sums);
}

/** Writes the softmax of `count` scores to `out`, and returns the logarithm of the sum of their exponentials. */
export function softmax(scores: usize, count: i32, out: usize): f64 {
  const size = <usize>count * 4;
  let highest = f32x4.splat(-Infinity);
  for (let at: usize = 0; at < size; at += 16) {
    highest = f32x4.pmax(highest, inline.always(loadUpTo(scores + at, scores + size, highest)));
  }
  const top = maxLane(highest);
  const sum = exponentials(scores, size, top, out);
  const scale = f32x4.splat(1 / sum);
  for (let at: usize = 0; at < size; at += 16) {
    const power = inline.always(loadUpTo(out + at, out + size, scale));
    inline.always(storeUpTo(out + at, out + size, f32x4.mul(power, scale)));
  }
  return top + Math.log(sum);
}
