import { exp } from "./activations";
import { loadUpTo, maxLane, storeUpTo, sumLanes } from "./vector";

/** Writes the softmax of `count` scores to `out`, and returns the logarithm of the sum of their exponentials. */
export function softmax(scores: usize, count: i32, out: usize): f64 {
  const size = <usize>count * 4;
  const lowest = f32x4.splat(-Infinity);
  let highest = lowest;
  for (let at: usize = 0; at < size; at += 16) {
    highest = f32x4.pmax(highest, inline.always(loadUpTo(scores + at, scores + size, lowest)));
  }
  const top = maxLane(highest);
  let sums = f32x4.splat(0);
  for (let at: usize = 0; at < size; at += 16) {
    const below = f32x4.sub(inline.always(loadUpTo(scores + at, scores + size, lowest)), f32x4.splat(top));
    const power = inline.always(exp(below));
    sums = f32x4.add(sums, power);
    inline.always(storeUpTo(out + at, out + size, power));
  }
  const sum = sumLanes(sums);
  const scale = f32x4.splat(1 / sum);
  for (let at: usize = 0; at < size; at += 16) {
    const power = inline.always(loadUpTo(out + at, out + size, scale));
    inline.always(storeUpTo(out + at, out + size, f32x4.mul(power, scale)));
  }
  return top + Math.log(sum);
}
