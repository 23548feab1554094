import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";

const stockSlice = tf.getKernel(tf.Slice, "wasm").kernelFunc;

/** The stock kernel copies its input, and the tape calls it for every tensor that a gradient needs. */
const identity: tf.KernelFunc = ({ inputs, backend }) => {
  const { dataId, shape, dtype } = inputs.x as tf.TensorInfo;
  (backend as BackendWasm).incRef(dataId);
  return { dataId, shape, dtype };
};

/** The stock kernel first copies all of its input out of the heap. This one takes vectors and matrices. */
const slice: tf.KernelFunc = (call) => {
  const x = call.inputs.x as tf.TensorInfo;
  if (x.dtype !== "float32" || x.shape.length > 2) return stockSlice(call);
  const backend = call.backend as BackendWasm;
  const attributes = call.attrs as unknown as tf.SliceAttrs;
  const [begin, size] = tf.slice_util.parseSliceParams(x, attributes.begin, attributes.size);
  const out = backend.makeOutput(size, x.dtype);
  const [from, to] = [x, out].map((tensor) => backend.typedArrayFromHeap(tensor) as Float32Array);
  // A vector is a matrix of one row.
  const [rows, width] = [1, ...size].slice(-2);
  const [top, left] = [0, ...begin].slice(-2);
  const stride = x.shape[x.shape.length - 1];
  for (let row = 0, at = top * stride + left; row < rows; row++, at += stride)
    to.set(from.subarray(at, at + width), row * width);
  return out;
};

/** Replaces the two kernels of the wasm backend whose needless copies would keep the garbage collector busy. */
export function avoidCopies(): void {
  for (const [kernelName, kernelFunc] of [
    [tf.Identity, identity],
    [tf.Slice, slice],
  ] as const) {
    tf.unregisterKernel(kernelName, "wasm");
    tf.registerKernel({ kernelName, backendName: "wasm", kernelFunc });
  }
}
