import * as tf from "@tensorflow/tfjs-core";
import type { Operations } from "../operations.ts";
import { locate, SET_UP, Unavailable } from "../optional.ts";
import { portable } from "../portable/index.ts";
import { project } from "../projection.ts";
import type { Started } from "../started.ts";
import { attention, gelu, layerNorm } from "../transformer.ts";
import { adamOn } from "./adam.ts";
import { gru } from "./gru.ts";
import { loadBinding } from "./load.ts";
import { crfLoss, crossEntropy } from "./losses.ts";
import { lstm } from "./lstm.ts";
import { isTooNew, nvidiaCards } from "./nvidia.ts";
import { type NodeBackend, Raw } from "./raw.ts";

function operations(raw: Raw): Operations {
  return {
    ...portable,
    name: "tensorflow",
    dense: (x, layer) => project(raw.product, x, layer),
    recurrent: (x, layer) => ({ lstm, gru })[layer.cell](raw, x, layer),
    attention,
    layerNorm,
    gelu,
    crfLoss: crfLoss.bind(null, raw),
    crossEntropy: crossEntropy.bind(null, raw),
    update: adamOn(raw),
  };
}

/** Makes TensorFlow's C library, through tfjs-node-gpu, tfjs's current backend. */
export async function startTensorflow(needsGpu: boolean): Promise<Started> {
  const entry = locate("@tensorflow/tfjs-node-gpu", "tensorflow");
  const cards = nvidiaCards();
  if (needsGpu && cards.length === 0) throw new Unavailable("no NVIDIA card", "Install NVIDIA's driver.");
  if (cards.length > 0 && cards.every(isTooNew)) {
    throw new Unavailable(`CUDA 11 does not support the ${cards[0].name}`, "Use --backend webgpu.");
  }
  loadBinding(entry);
  await tf.setBackend("tensorflow");
  const backend = tf.backend() as NodeBackend;
  const ops = operations(new Raw(backend));
  if (backend.isUsingGpuDevice)
    return { ops, device: [...new Set(cards.map(({ name }) => name))].join(" or ") || "a GPU" };
  const reason = `TensorFlow ${backend.binding.TF_Version} found no GPU`;
  if (needsGpu) throw new Unavailable(reason, `Run "${SET_UP} tensorflow".`);
  return { ops, device: `the CPU, since ${reason}` };
}
