import type { Operations } from "../operations.ts";
import { portable } from "../portable/index.ts";
import { project } from "../projection.ts";
import { attention, gelu, layerNorm } from "../transformer.ts";
import { update } from "./adam.ts";
import { crfLoss } from "./crf.ts";
import { crossEntropy } from "./cross-entropy.ts";
import type { Device } from "./device.ts";
import { product, recurrent } from "./recurrent.ts";
import { embeddingBag } from "./rows.ts";

/** No operation reads anything back, and none takes more dispatches for a longer text. */
export const operations = (device: Device): Operations => ({
  ...portable,
  name: "webgpu",
  dense: (x, layer) => project(product, x, layer),
  recurrent: recurrent.bind(null, device),
  attention,
  layerNorm,
  gelu,
  embeddingBag: embeddingBag.bind(null, device),
  crfLoss: crfLoss.bind(null, device),
  crossEntropy: crossEntropy.bind(null, device),
  update: update.bind(null, device),
});
