// Small SIMD helpers. Everywhere in the kernels, `usize` arguments are addresses or sizes in bytes.

/**
 * A zero to add to the constants of a loop, so that they stay in registers: workerd's V8 builds a true constant anew,
 * in four instructions, wherever it is used. It cannot know that a memory has less than 2^20 pages.
 */
export function hiddenZero(): f32 {
  return <f32>(memory.size() >> 20);
}

/** Adding 1.5 * 2^23 rounds a float to a whole number, and leaves that number in the low bits. */
export const ROUNDING: f32 = 12582912;

export function sumLanes(value: v128): f32 {
  const pairs = f32x4.add(value, v128.shuffle<f32>(value, value, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

export function sumIntegerLanes(value: v128): i32 {
  const pairs = i32x4.add(value, v128.shuffle<i32>(value, value, 2, 3, 0, 1));
  return i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
}

export function maxLane(value: v128): f32 {
  const pairs = f32x4.pmax(value, v128.shuffle<f32>(value, value, 2, 3, 0, 1));
  return max(f32x4.extract_lane(pairs, 0), f32x4.extract_lane(pairs, 1));
}

/** `a * b + c`, rounded twice: a fused form would differ from one processor to the next. */
export function mulAdd(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), c);
}

/** Stores as many of a vector's lanes as fit before `end`. */
export function storeUpTo(at: usize, end: usize, value: v128): void {
  if (at + 16 <= end) {
    v128.store(at, value);
    return;
  }
  if (at + 4 <= end) v128.store32_lane(at, value, 0);
  if (at + 8 <= end) v128.store32_lane(at + 4, value, 1);
  if (at + 12 <= end) v128.store32_lane(at + 8, value, 2);
}

/** Loads the lanes that lie before `end`, and takes the others from `fill`. */
export function loadUpTo(at: usize, end: usize, fill: v128): v128 {
  if (at + 16 <= end) return v128.load(at);
  let value = fill;
  if (at + 4 <= end) value = v128.load32_lane(at, value, 0);
  if (at + 8 <= end) value = v128.load32_lane(at + 4, value, 1);
  if (at + 12 <= end) value = v128.load32_lane(at + 8, value, 2);
  return value;
}
