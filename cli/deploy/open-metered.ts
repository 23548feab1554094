import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { SimdPool } from "../../shared/engines/simd/index.ts";
import type { ModelFile } from "../../shared/file/model-file.ts";
import { createModel } from "../../shared/file/runtime.ts";
import type { FileModel } from "../../shared/model.ts";
import { engineNameFor } from "../../trainer/loading/open-model.ts";
import { wasmBytes } from "./wasm-meter.ts";

/** About the index of a network's cache, which it makes at its first run. */
const INDEX_BYTES = 2 ** 18;

setFlagsFromString("--expose-gc");
const collectGarbage: () => void = runInNewContext("gc");

function bufferBytes(): number {
  // A collection leaves its buffers to be freed in the background, and the next one waits for that.
  collectGarbage();
  collectGarbage();
  return process.memoryUsage().arrayBuffers;
}

/** Opens a model as the worker will, and says how much memory that took: wasm, and the buffers of its memos. */
export async function openMetered(file: ModelFile, pool: SimdPool): Promise<{ model: FileModel; bytes: number }> {
  const wasm = wasmBytes();
  const engine =
    engineNameFor(file) === "simd" ? pool : (await import("../../shared/engines/onnxruntime.ts")).onnxruntime;
  const network = await engine.open(file);
  const before = bufferBytes();
  const model = createModel(file, network);
  const buffers = Math.max(0, process.memoryUsage().arrayBuffers - before);
  return { model, bytes: wasmBytes() - wasm + buffers + INDEX_BYTES };
}
