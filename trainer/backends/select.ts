import { SpanletError } from "../../shared/errors.ts";
import { type BackendName, GPU_BACKENDS, type Implementation } from "./names.ts";
import type { Operations } from "./operations.ts";
import { firstLine, Unavailable } from "./optional.ts";
import { findFault } from "./self-check.ts";
import type { Started, Starter } from "./started.ts";
import { startTensorflow } from "./tensorflow/index.ts";
import { startWasm } from "./wasm/index.ts";
import { startWebgpu } from "./webgpu/index.ts";

export interface Backend {
  readonly ops: Operations;
  /** One line for the user: what runs, and why. */
  readonly description: string;
}

type Starters = Readonly<Record<Implementation, Starter>>;

export const STARTERS: Starters = {
  wasm: async () => ({ ops: await startWasm(), device: "the CPU" }),
  tensorflow: startTensorflow,
  webgpu: startWebgpu,
};

/** Whatever goes wrong in a driver or a native library comes back as `Unavailable`. */
async function startChecked(
  start: Starter,
  needsGpu: boolean,
  forTransformer: boolean,
): Promise<Started | Unavailable> {
  const fix = "Update the GPU's driver, or choose another --backend.";
  try {
    const started = await start(needsGpu);
    const fault = await findFault(started.ops, forTransformer);
    return fault ? new Unavailable(`wrong results on ${started.device}: ${fault}`, fix) : started;
  } catch (error) {
    if (error instanceof Unavailable) return error;
    // A SpanletError's advice is meant for a run that is under way, so only its cause is kept.
    return new Unavailable(firstLine(error instanceof SpanletError ? (error.cause ?? error) : error), fix);
  }
}

/** Starts a backend, checks it against the portable operations, and makes it tfjs's current one. */
export async function selectBackend(name: BackendName, starters = STARTERS, forTransformer = false): Promise<Backend> {
  const passedOver: string[] = [];
  const describe = ({ ops, device }: Started, ...notes: string[]): Backend => ({
    ops,
    description: `${ops.name} on ${device}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`,
  });
  for (const candidate of name === "auto" ? GPU_BACKENDS : []) {
    const result = await startChecked(starters[candidate], true, forTransformer);
    if (!(result instanceof Unavailable)) return describe(result, "the first working GPU", ...passedOver);
    passedOver.push(`${candidate}: ${result.reason}`);
  }
  // Without a GPU, wasm is the fastest for a recurrent network, and TensorFlow's library for a transformer's large products.
  const native = name === "auto" && forTransformer && (await startChecked(starters.tensorflow, false, true));
  if (native && !(native instanceof Unavailable)) return describe(native, "the fastest for a transformer without one");
  const chosen = name === "auto" ? "wasm" : name;
  const result = await startChecked(starters[chosen], false, forTransformer);
  if (result instanceof Unavailable) throw new SpanletError(`The ${chosen} backend cannot start: ${result.message}`);
  return name === "auto" ? describe(result, "no GPU to use", ...passedOver) : describe(result);
}
