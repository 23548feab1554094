import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import training, { type Kernels } from "../../../shared/kernels/build/training.js";

const CACHE_LINE = 64;

/** Our kernels, instantiated on the wasm backend's own memory, so that they work on tensors where they lie. */
export class Heap {
  readonly kernels: Kernels;
  private readonly memory: WebAssembly.Memory;

  constructor(private readonly backend: BackendWasm) {
    this.memory = (backend.wasm as unknown as { asm: { memory: WebAssembly.Memory } }).asm.memory;
    this.kernels = new WebAssembly.Instance(training, { env: { memory: this.memory } }).exports as Kernels;
  }

  /** The address of a tensor's values. */
  at(tensor: tf.TensorInfo): number {
    return this.backend.getMemoryOffset(tensor.dataId);
  }

  /** A tensor's values, valid until the next allocation. */
  view(tensor: tf.Tensor): Float32Array | Int32Array {
    return this.backend.typedArrayFromHeap(tensor) as Float32Array | Int32Array;
  }

  /** A tensor that holds whatever was in its memory. */
  empty<R extends tf.Rank = tf.Rank.R2>(shape: tf.ShapeMap[R], type: "float32" | "int32" = "float32"): tf.Tensor<R> {
    return tf.engine().makeTensorFromTensorInfo(this.backend.makeOutput(shape, type)) as tf.Tensor<R>;
  }

  zeros<R extends tf.Rank = tf.Rank.R2>(shape: tf.ShapeMap[R]): tf.Tensor<R> {
    const tensor = this.empty<R>(shape);
    this.view(tensor).fill(0);
    return tensor;
  }

  /** The address of `size` bytes that last as long as the current `tidy`. */
  scratch(size: number): number {
    const address = this.at(this.empty<tf.Rank.R1>([Math.ceil((size + CACHE_LINE) / 4)]));
    return Math.ceil(address / CACHE_LINE) * CACHE_LINE;
  }

  /** The address of a copy of `values` that lasts as long as the current `tidy`. */
  upload(values: Int32Array | Float32Array): number {
    const tensor = this.empty<tf.Rank.R1>([values.length], values instanceof Int32Array ? "int32" : "float32");
    this.view(tensor).set(values);
    return this.at(tensor);
  }

  copy(from: number, to: number, size: number): void {
    new Uint8Array(this.memory.buffer).copyWithin(to, from, from + size);
  }
}
