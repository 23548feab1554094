/**
 * Shared memory through which threads add up their gradients. Each writes its own; then each sums one slice of all of
 * them, always in the same order; then each reads the total.
 */
export class Exchange {
  /** One for each thread, then the total. */
  private readonly slots: Float32Array[];

  constructor(
    buffers: readonly SharedArrayBuffer[],
    private readonly rank: number,
  ) {
    this.slots = buffers.map((buffer) => new Float32Array(buffer));
  }

  static allocate(threads: number, floats: number): SharedArrayBuffer[] {
    return Array.from({ length: threads + 1 }, () => new SharedArrayBuffer(floats * 4));
  }

  get own(): Float32Array {
    return this.slots[this.rank];
  }

  get total(): Float32Array {
    return this.slots[this.slots.length - 1];
  }

  /** Sums this thread's slice of the first `size` values. */
  reduce(size: number): void {
    const { total } = this;
    const [first, second, ...rest] = this.slots.slice(0, -1);
    const slice = Math.ceil(size / (this.slots.length - 1));
    const start = this.rank * slice;
    const end = Math.min(size, start + slice);
    for (let i = start; i < end; i++) total[i] = first[i] + second[i];
    for (const slot of rest) for (let i = start; i < end; i++) total[i] += slot[i];
  }
}
