import type { Engine } from "../shared/engines/engine.ts";
import { SpanletError } from "../shared/errors.ts";
import { readModelFile } from "../shared/file/model-file.ts";
import { createModel } from "../shared/file/runtime.ts";
import type { Model } from "../shared/model.ts";
import type { ModelSummary } from "./schemas/replies.ts";

export interface ServedModel {
  /** It is computed by the build, so listing the models does not open them. */
  readonly summary: ModelSummary;
  /** Gives the same model on every call. */
  open(): Promise<Model>;
}

export const MODEL_HASH = "X-Model-Hash";
export const RULES_HASH = "X-Rules-Hash";

/** Wraps a model, as rules do. */
export type Adapter = (model: Model) => Model | Promise<Model>;

export function lazyModel(summary: ModelSummary, adapt: Adapter | undefined, open: () => Promise<Model>): ServedModel {
  let opened: Promise<Model> | undefined;
  return { summary, open: () => (opened ??= open().then(adapt)) };
}

/** A model file that is opened at its first use. */
export function servedModel(
  summary: ModelSummary,
  bytes: ArrayBuffer | Uint8Array,
  engine: Engine,
  adapt?: Adapter,
): ServedModel {
  return lazyModel(summary, adapt, async () => {
    const file = readModelFile(bytes, summary.name);
    // Their libraries are large, so only the build brings them in. Without them the model would miss most of what it hides.
    if ("recognisers" in file.manifest && !adapt) {
      throw new SpanletError(
        `${summary.name} has recognisers. Deploy it with \`spanlet build\`, or open it with loadModel.`,
      );
    }
    return createModel(file, await engine.open(file));
  });
}
