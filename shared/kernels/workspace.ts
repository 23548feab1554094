import serving from "#serving-kernels";
import type { Kernels } from "./build/serving.js";

const PAGE = 65536;
const CACHE_LINE = 64;

/**
 * An instance of the kernels with a memory of its own, handed out like a stack. Kernels run only inside one
 * synchronous `scoped` call, so concurrent requests cannot see each other's scratch space.
 */
export class Workspace<K = Kernels> {
  readonly kernels: K;
  /** Views of the memory. `allocate` may replace them, so read them after it. */
  bytes = new Uint8Array();
  floats = new Float32Array();
  ints = new Int32Array();
  private readonly memory = new WebAssembly.Memory({ initial: 1 });
  private top = 0;

  constructor(module: WebAssembly.Module = serving) {
    this.kernels = new WebAssembly.Instance(module, { env: { memory: this.memory } }).exports as K;
  }

  /** The address of `size` bytes, which hold whatever was there before. */
  allocate(size: number): number {
    const address = this.top;
    this.top += Math.ceil(size / CACHE_LINE) * CACHE_LINE;
    if (this.top > this.bytes.length) {
      this.memory.grow(Math.max(0, Math.ceil((this.top - this.memory.buffer.byteLength) / PAGE)));
      this.bytes = new Uint8Array(this.memory.buffer);
      this.floats = new Float32Array(this.memory.buffer);
      this.ints = new Int32Array(this.memory.buffer);
    }
    return address;
  }

  zeros(size: number): number {
    const address = this.allocate(size);
    this.bytes.fill(0, address, address + size);
    return address;
  }

  copy(values: Uint8Array | Int32Array | Float32Array): number {
    const address = this.allocate(values.byteLength);
    if (values instanceof Float32Array) this.floats.set(values, address / 4);
    else if (values instanceof Int32Array) this.ints.set(values, address / 4);
    else this.bytes.set(values, address);
    return address;
  }

  /** Runs `work`, then frees what it allocated. */
  scoped<T>(work: () => T): T {
    const { top } = this;
    try {
      return work();
    } finally {
      this.top = top;
    }
  }
}

let common: Workspace | undefined;

/** For kernels that keep nothing from one call to the next. */
export function commonSpace(): Workspace {
  common ??= new Workspace();
  return common;
}
