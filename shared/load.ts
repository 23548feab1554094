import type { Engine } from "./engines/engine.ts";
import { simd } from "./engines/simd/index.ts";
import { SpanletError } from "./errors.ts";
import { refuseBase } from "./file/base.ts";
import { portableCrc32 } from "./file/checksum.ts";
import { type ModelFile, readModelFile } from "./file/model-file.ts";
import { createModel } from "./file/runtime.ts";
import { describeNetwork } from "./file/spec.ts";
import type { FileModel } from "./model.ts";
import { withOwnRules } from "./rules/index.ts";

export interface LoadOptions {
  /** The fused kernels by default. The reference engine is `import { onnxruntime } from "spanlet/onnxruntime"`. */
  readonly engine?: Engine;
  /** What error messages call the file. */
  readonly name?: string;
}

/** Refuses a file that a Worker or a browser cannot run. */
export function requireSelfContained({ name, manifest }: ModelFile): void {
  if (!manifest.embedder.transformer) return;
  throw new SpanletError(
    `${name} reads the transformer ${manifest.embedder.transformer.name}, so it runs only in Node. ` +
      "Serve it with `spanlet serve`, or make an edge model of it with `spanlet distill`.",
  );
}

/**
 * Opens a model file and verifies its checksum. The model keeps using `bytes`, so do not change them.
 *
 * ```ts
 * const model = await loadModel(bytes);
 * const { entities } = await model.predict("Anna lives in Oslo");
 * ```
 */
export async function loadModel(bytes: Uint8Array | ArrayBuffer, options: LoadOptions = {}): Promise<FileModel> {
  const { engine = simd, name } = options;
  const file = readModelFile(bytes, name, portableCrc32);
  refuseBase(file);
  requireSelfContained(file);
  if (!engine.covers(file)) {
    throw new SpanletError(
      `${file.name} has a graph that the ${engine.name} engine does not cover. ` +
        'Load it with { engine: onnxruntime }, imported from "spanlet/onnxruntime".',
    );
  }
  return withOwnRules(await openOn(engine, file), file);
}

async function openOn(engine: Engine, file: ModelFile): Promise<FileModel> {
  try {
    const network = await engine.open(file);
    // The checksum leaves out the graph's inputs and outputs, which only a run puts to the test.
    if (engine !== simd)
      await network.run({ lengths: Int32Array.of(1), ids: new Int32Array(describeNetwork(file).embedder.slots) });
    return createModel(file, network);
  } catch (error) {
    throw new SpanletError(
      `${file.name} does not run on the ${engine.name} engine (${error}). Copy or train it again.`,
      { cause: error },
    );
  }
}
