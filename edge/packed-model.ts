import type { SimdPool } from "../shared/engines/simd/index.ts";
import type { ModelParts } from "../shared/file/manifest.ts";
import { createModel } from "../shared/file/runtime.ts";
import type { StoredTensor } from "../shared/onnx/tensor.ts";
import { type Adapter, lazyModel, type ServedModel } from "./catalog.ts";
import type { ModelSummary } from "./schemas/replies.ts";

interface PlacedTensor extends Omit<StoredTensor, "bytes"> {
  readonly offset: number;
  readonly length: number;
}

/** A model as the build leaves it: its file is already parsed, and its tensors lie in a store that all models share. */
export interface PackedModel extends Pick<ModelParts, "manifest"> {
  readonly tensors: Readonly<Record<string, PlacedTensor>>;
}

/** The tensors are views of `store`. */
function unpack({ manifest, tensors }: PackedModel, store: ArrayBufferLike): ModelParts {
  const views = Object.entries(tensors).map(([name, { type, shape, offset, length }]) => [
    name,
    { type, shape, bytes: new Uint8Array(store, offset, length) },
  ]);
  return { manifest, tensors: Object.fromEntries(views) };
}

/** Like `servedModel`, for the kernels, which need no graph. */
export function packedModel(
  summary: ModelSummary,
  packed: PackedModel,
  store: ArrayBufferLike,
  pool: SimdPool,
  adapt?: Adapter,
): ServedModel {
  return lazyModel(summary, adapt, async () => {
    const parts = unpack(packed, store);
    return createModel(parts, await pool.open(parts));
  });
}
