import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import type { Heap } from "./heap.ts";

const [stockSlice, stockConcat] = [tf.Slice, tf.Concat].map((name) => tf.getKernel(name, "wasm").kernelFunc);

/** The stock kernel copies its input, and the tape calls it for every tensor that a gradient needs. */
const identity: tf.KernelFunc = ({ inputs, backend }) => {
  const { dataId, shape, dtype } = inputs.x as tf.TensorInfo;
  (backend as BackendWasm).incRef(dataId);
  return { dataId, shape, dtype };
};

const isFloatMatrix = ({ dtype, shape }: tf.TensorInfo): boolean => dtype === "float32" && shape.length <= 2;

/** The stock kernel first copies all of its input out of the heap. This one takes vectors and matrices. */
const slice =
  (heap: Heap): tf.KernelFunc =>
  (call) => {
    const x = call.inputs.x as tf.TensorInfo;
    if (!isFloatMatrix(x)) return stockSlice(call);
    const attributes = call.attrs as unknown as tf.SliceAttrs;
    const [begin, size] = tf.slice_util.parseSliceParams(x, attributes.begin, attributes.size);
    const out = (call.backend as BackendWasm).makeOutput(size, x.dtype);
    // A vector is a matrix of one row.
    const [rows, width] = [1, ...size].slice(-2);
    const [top, left] = [0, ...begin].slice(-2);
    const stride = x.shape[x.shape.length - 1] * 4;
    heap.kernels.copyRows(heap.at(x) + top * stride + left * 4, stride, rows, width * 4, heap.at(out), width * 4);
    return out;
  };

/** The stock kernel makes a view of every row. This one puts matrices side by side. */
const concat =
  (heap: Heap): tf.KernelFunc =>
  (call) => {
    const parts = call.inputs as unknown as tf.TensorInfo[];
    if (call.attrs?.axis !== 1 || !parts.every(isFloatMatrix)) return stockConcat(call);
    const shapes = parts.map(({ shape }) => shape);
    tf.backend_util.assertParamsConsistent(shapes, 1);
    const [rows, width] = tf.backend_util.computeOutShape(shapes, 1);
    const out = (call.backend as BackendWasm).makeOutput([rows, width], "float32");
    let to = heap.at(out);
    for (const part of parts) {
      const size = part.shape[1] * 4;
      heap.kernels.copyRows(heap.at(part), size, rows, size, to, width * 4);
      to += size;
    }
    return out;
  };

/** Replaces the kernels of the wasm backend whose needless copies would keep the garbage collector busy. */
export function avoidCopies(heap: Heap): void {
  for (const [kernelName, kernelFunc] of [
    [tf.Identity, identity],
    [tf.Slice, slice(heap)],
    [tf.Concat, concat(heap)],
  ] as const) {
    tf.unregisterKernel(kernelName, "wasm");
    tf.registerKernel({ kernelName, backendName: "wasm", kernelFunc });
  }
}
