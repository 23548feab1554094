// Top-k by a min-heap. An entry is one 64-bit key: a value's bits, made to sort as whole numbers do, and then its
// index, inverted so that of equal values the later is less.

function keyOf(value: f32, index: i32): i64 {
  // The two zeros are equal.
  const bits = value === 0 ? 0 : reinterpret<i32>(value);
  return ((<i64>(bits ^ ((bits >> 31) >>> 1))) << 32) | <i64>(<u32>~index);
}

function indexOf(key: i64): i32 {
  return ~(<i32>key);
}

/** Puts `key` at byte `from` of a heap of `size` bytes, and sifts it down. */
function sift(heap: usize, size: usize, from: usize, key: i64): void {
  let at = from;
  for (let child: usize = 2 * at + 8; child < size; child = 2 * at + 8) {
    child += 8 * <usize>(<i32>(child + 8 < size) & <i32>(load<i64>(heap + child, 8) < load<i64>(heap + child)));
    const least = load<i64>(heap + child);
    if (key < least) break;
    store<i64>(heap + at, least);
    at = child;
  }
  store<i64>(heap + at, key);
}

/**
 * Finds the `most` largest of `count` values that are above `floor`, and returns how many there are. Their indices are
 * the first 4 bytes of each 8 of `heap`, the largest first. `heap` has room for `most` + 1 of them.
 */
export function largest(values: usize, count: i32, most: i32, floor: f32, heap: usize): i32 {
  let size: usize = 0;
  let i = 0;
  for (; i < count && size < <usize>most * 8; i++) {
    const value = load<f32>(values + i * 4);
    store<i64>(heap + size, keyOf(value, i));
    if (value > floor) size += 8;
  }
  if (size === 0) return 0;
  for (let at = (size / 16) * 8; at > 0; at -= 8) sift(heap, size, at - 8, load<i64>(heap + at - 8));
  for (let least = load<f32>(values + indexOf(load<i64>(heap)) * 4); i < count; i++) {
    const leasts = f32x4.splat(least);
    while (i + 4 < count && !v128.any_true(f32x4.gt(v128.load(values + i * 4), leasts))) i += 4;
    const value = load<f32>(values + i * 4);
    if (!(value > least)) continue;
    sift(heap, size, 0, keyOf(value, i));
    least = load<f32>(values + indexOf(load<i64>(heap)) * 4);
  }
  for (let end = size; end > 0; end -= 8) {
    const index = indexOf(load<i64>(heap));
    sift(heap, end - 8, 0, load<i64>(heap + end - 8));
    store<i32>(heap + end - 8, index);
  }
  return <i32>(size / 8);
}
