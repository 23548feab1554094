import * as tf from "@tensorflow/tfjs-core";
import { fused } from "../fused.ts";
import type { Norm } from "../operations.ts";
import type { Heap } from "./heap.ts";

export function layerNorm(heap: Heap, x: tf.Tensor2D, { gain, bias, epsilon }: Norm): tf.Tensor2D {
  const { kernels } = heap;
  return fused([x, gain, bias], () => {
    const value = heap.empty(x.shape);
    kernels.layerNorm(heap.at(x), ...x.shape, heap.at(gain), heap.at(bias), epsilon, heap.at(value));
    return {
      value,
      saved: [x, gain],
      gradient(dOut, saved) {
        const gradients = [heap.empty(x.shape), heap.zeros<tf.Rank.R1>(gain.shape), heap.zeros<tf.Rank.R1>(gain.shape)];
        const [input, gains, slopes, dInput, dGain, dBias] = [...saved, dOut, ...gradients].map((one) => heap.at(one));
        kernels.layerNormGradient(input, ...x.shape, gains, epsilon, slopes, dInput, dGain);
        kernels.sumRows(slopes, ...x.shape, dBias);
        return gradients;
      },
    };
  });
}

export function gelu(heap: Heap, x: tf.Tensor2D): tf.Tensor2D {
  return fused([x], () => {
    const [value, slopes] = [heap.empty(x.shape), heap.empty(x.shape)];
    heap.kernels.gelu(heap.at(x), ...x.shape, heap.at(value), heap.at(slopes));
    return { value, saved: [slopes], gradient: (dOut, [kept]) => [tf.mul(dOut, kept)] };
  });
}

export function attention(heap: Heap, x: tf.Tensor2D, lengths: Int32Array, heads: number): tf.Tensor2D {
  const width = x.shape[1] / 3;
  /** `offset` is where the sequence starts in a matrix of that width, in bytes. */
  function forEachSequence(run: (offset: number, length: number, work: number) => void): void {
    const work = heap.scratch(8 * Math.max(...lengths));
    let offset = 0;
    for (const length of lengths) {
      run(offset, length, work);
      offset += length * width * 4;
    }
  }
  return fused([x], () => {
    const value = heap.zeros([x.shape[0], width]);
    forEachSequence((offset, length, work) =>
      heap.kernels.attention(heap.at(x) + 3 * offset, length, width, heads, work, heap.at(value) + offset),
    );
    return {
      value,
      saved: [x],
      gradient(dOut, [input]) {
        const dInput = heap.zeros(x.shape);
        const [from, slopes, to] = [input, dOut, dInput].map((one) => heap.at(one));
        forEachSequence((offset, length, work) =>
          heap.kernels.attentionGradient(
            from + 3 * offset,
            length,
            width,
            heads,
            work,
            slopes + offset,
            to + 3 * offset,
          ),
        );
        return [dInput];
      },
    };
  });
}
