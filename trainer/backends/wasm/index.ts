import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import { differentiableBag } from "../fused.ts";
import { ADAM, type Operations, type Slot } from "../operations.ts";
import { avoidCopies } from "./copies.ts";
import { dense } from "./dense.ts";
import { Heap } from "./heap.ts";
import { crfLoss, crossEntropy } from "./losses.ts";
import { recurrent } from "./recurrent.ts";
import { embeddingBag, maxPool } from "./rows.ts";
import { attention, gelu, layerNorm } from "./transformer.ts";

/** Updates the variables in place. That is safe because no product of theirs goes through XNNPACK, which caches weights. */
function update(heap: Heap, slots: readonly Slot[], clip: number): void {
  const { adam, sumOfSquares } = heap.kernels;
  const norm = Math.sqrt(slots.reduce((sum, { gradient }) => sum + sumOfSquares(heap.at(gradient), gradient.size), 0));
  const scale = clip / Math.max(norm, clip);
  tf.tidy(() => {
    for (const slot of slots) {
      const [weights, mean, square, gradient] = [slot.weights, slot.mean, slot.square, slot.gradient].map((t) =>
        heap.at(t),
      );
      const rows = slot.rows ? heap.upload(slot.rows) : 0;
      const count = slot.rows?.length ?? 1;
      const width = slot.gradient.size / count;
      const { beta1, beta2, epsilon } = ADAM;
      adam(
        weights,
        mean,
        square,
        gradient,
        rows,
        count,
        width,
        scale,
        slot.rate,
        slot.decayFactor,
        beta1,
        beta2,
        epsilon,
      );
    }
  });
}

/** Makes tfjs's wasm backend the current one, and returns our SIMD kernels for it. */
export async function startWasm(): Promise<Operations> {
  await tf.setBackend("wasm");
  const heap = new Heap(tf.backend() as BackendWasm);
  avoidCopies(heap);
  return {
    name: "wasm",
    dense: dense.bind(null, heap),
    recurrent: recurrent.bind(null, heap),
    attention: attention.bind(null, heap),
    layerNorm: layerNorm.bind(null, heap),
    gelu: gelu.bind(null, heap),
    embeddingBag: differentiableBag.bind(null, embeddingBag.bind(null, heap)),
    maxPool: maxPool.bind(null, heap),
    crfLoss: crfLoss.bind(null, heap),
    crossEntropy: crossEntropy.bind(null, heap),
    update: update.bind(null, heap),
    view: heap.view.bind(heap),
    filled(shape, fill) {
      const matrix = heap.zeros(shape);
      fill(heap.view(matrix) as Float32Array);
      return matrix;
    },
  };
}
