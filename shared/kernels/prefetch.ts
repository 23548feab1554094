const sink = new Int32Array(1);

/**
 * Takes what was read only to bring it into the processor's cache, so that the compiler keeps those reads. A short loop of
 * them waits for many lines of memory at once, where the real work would wait for each in turn.
 */
export function prefetched(bits: number): void {
  sink[0] = bits;
}
