// A typed array with a buffer of its own costs as much as tagging a token does. So short ones that are soon dropped are
// cut from a common slab, as Node's `Buffer` does. They begin as zeros, and no part of a slab is handed out twice.

const SLAB = 2 ** 16;

let slab = new ArrayBuffer(0);
let used = 0;

/** The offset in `slab` of room for `length` numbers of 32 bits. */
function take(length: number): number {
  if (used + 4 * length > slab.byteLength) [slab, used] = [new ArrayBuffer(SLAB), 0];
  used += 4 * length;
  return used - 4 * length;
}

const isShort = (length: number): boolean => 4 * length <= SLAB / 4;

export function smallInts(length: number): Int32Array {
  if (!isShort(length)) return new Int32Array(length);
  const offset = take(length);
  return new Int32Array(slab, offset, length);
}

export function smallFloats(length: number): Float32Array {
  if (!isShort(length)) return new Float32Array(length);
  const offset = take(length);
  return new Float32Array(slab, offset, length);
}
