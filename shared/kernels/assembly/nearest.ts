import { mulAdd } from "./vector";

/**
 * For each of `count` 4-wide points, `stride` bytes apart, the nearest of 256 centroids, as a byte in `codes`.
 * `centroids` is [64 groups, 4 dimensions, 4 centroids].
 */
export function nearest(points: usize, stride: usize, count: i32, centroids: usize, codes: usize): void {
  for (let p: usize = 0; p < <usize>count; p++) {
    const point = points + p * stride;
    const x0 = v128.load32_splat(point);
    const x1 = v128.load32_splat(point, 4);
    const x2 = v128.load32_splat(point, 8);
    const x3 = v128.load32_splat(point, 12);
    const high = i32x4.splat(~0xff);
    const four = i32x4.splat(4);
    let numbers = i32x4(0, 1, 2, 3);
    let best = i32x4.splat(i32.MAX_VALUE);
    for (let group = centroids; group < centroids + 4096; group += 64) {
      const d0 = f32x4.sub(x0, v128.load(group));
      const d1 = f32x4.sub(x1, v128.load(group, 16));
      const d2 = f32x4.sub(x2, v128.load(group, 32));
      const d3 = f32x4.sub(x3, v128.load(group, 48));
      const distance = f32x4.add(mulAdd(d0, d0, f32x4.mul(d1, d1)), mulAdd(d2, d2, f32x4.mul(d3, d3)));
      // Positive floats sort as their bits do, so the centroid's number can ride in the lowest byte.
      best = i32x4.min_s(best, v128.or(v128.and(distance, high), numbers));
      numbers = i32x4.add(numbers, four);
    }
    best = i32x4.min_s(best, v128.shuffle<i32>(best, best, 2, 3, 0, 1));
    store<u8>(codes + p, min(i32x4.extract_lane(best, 0), i32x4.extract_lane(best, 1)));
  }
}
