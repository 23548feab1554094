/** For each of `count` tokens, the sum of `slots` rows of an int8 table, scaled by column. `width` is a multiple of 4. */
export function sumFeatures(
  table: usize,
  scales: usize,
  width: i32,
  rows: usize,
  slots: i32,
  count: i32,
  out: usize,
  outStride: usize,
): void {
  for (let token = 0; token < count; token++) {
    const first = rows + token * slots * 4;
    const end = out + token * outStride + width * 4;
    // Sixteen columns at a time. The last turn may read into the next row, but stores only its own.
    for (let column = 0; column < width; column += 16) {
      let left = i16x8.splat(0);
      let right = left;
      for (let slot = first; slot < first + slots * 4; slot += 4) {
        const values = v128.load(table + load<usize>(slot) * width + column);
        left = i16x8.add(left, i16x8.extend_low_i8x16_s(values));
        right = i16x8.add(right, i16x8.extend_high_i8x16_s(values));
      }
      const to = out + token * outStride + column * 4;
      const scale = scales + column * 4;
      inline.always(storeScaled(to, end, i32x4.extend_low_i16x8_s(left), scale));
      inline.always(storeScaled(to + 16, end, i32x4.extend_high_i16x8_s(left), scale + 16));
      inline.always(storeScaled(to + 32, end, i32x4.extend_low_i16x8_s(right), scale + 32));
      inline.always(storeScaled(to + 48, end, i32x4.extend_high_i16x8_s(right), scale + 48));
    }
  }
}

function storeScaled(at: usize, end: usize, sums: v128, scales: usize): void {
  if (at < end) v128.store(at, f32x4.mul(f32x4.convert_i32x4_s(sums), v128.load(scales)));
}
