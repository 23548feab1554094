import { sum } from "d3-array";
import { poolSizes } from "../../edge/http/memory.ts";
import { SpanletError } from "../../shared/errors.ts";
import { type CacheSize, cacheSizeFor } from "./cache-size.ts";
import { type CheckedModel, isPacked } from "./check-models.ts";
import { TensorStore } from "./tensor-store.ts";

const MB = 2 ** 20;

const WORKER_MEMORY = 128 * MB;
const WORKER_SIZE = 64 * MB;

/** The memory that the worker's own objects take. */
const OWN_MEMORY = 8 * MB;

/** The usual limit on a body, then those that a deployment falls back to if its models leave too little room. */
const BODY_SIZES = Array.from({ length: 16 }, (_, step) => MB - (step * MB) / 16);

/** An optional model is not worth a lower limit than this. */
const LEAST_BESIDE_OPTIONAL = MB / 4;

const CODE_SIZE: Readonly<Record<string, number>> = { simd: 1 * MB, onnxruntime: 16 * MB };

/** Values for those of the worker's variables that its user does not set. */
interface Defaults {
  readonly MAX_BODY_BYTES?: number;
}

export interface Fit extends Pick<CacheSize, "cachedTokens"> {
  /** Those that go out. */
  readonly models: readonly CheckedModel[];
  /** The names of the optional models that there was no room for. */
  readonly leftOut: readonly string[];
  /** The bytes of the models in the bundle. */
  readonly size: number;
  /** The worker's peak memory. */
  readonly memory: number;
  readonly defaults: Defaults;
}

const megabytes = (bytes: number): string => `${(bytes / MB).toFixed(1)} MB`;

/** The bytes that each model adds to the bundle of those before it. */
function sizesOf(models: readonly CheckedModel[]): number[] {
  const store = new TensorStore();
  return models.map((model) => {
    const before = store.size;
    if (isPacked(model)) store.add(model.file);
    return (isPacked(model) ? store.size - before : model.file.bytes.length) + (model.rules?.phrases.byteLength ?? 0);
  });
}

/** How a worker can hold these models, if need be without the last optional ones. It refuses a set that is too much. */
export async function fitOf(models: readonly CheckedModel[], leftOut: readonly string[] = []): Promise<Fit> {
  const sizes = sizesOf(models);
  const size = sum(sizes);
  const shares = models.map((model, i) => sizes[i] + model.memory);
  const held = OWN_MEMORY + sum(shares);
  const bundle = size + Math.max(...models.map(({ summary }) => CODE_SIZE[summary.engine]));
  const memoryWith = (body: number): number => held + sum(Object.values(poolSizes(body)));
  const body = BODY_SIZES.find((bytes) => memoryWith(bytes) <= WORKER_MEMORY);
  const last = models[models.length - 1];
  const canLeaveOut = last.isOptional && models.length > 1;
  if (body && bundle <= WORKER_SIZE && (body >= LEAST_BESIDE_OPTIONAL || !canLeaveOut)) {
    const defaults = body < BODY_SIZES[0] ? { MAX_BODY_BYTES: body } : {};
    const { cachedTokens, extra } = await cacheSizeFor(models, WORKER_MEMORY - memoryWith(body));
    return { models, leftOut, size, memory: memoryWith(body) + extra, defaults, cachedTokens };
  }
  if (canLeaveOut) return fitOf(models.slice(0, -1), [last.summary.name, ...leftOut]);

  const least = memoryWith(Math.min(...BODY_SIZES));
  const problem = body
    ? `make a bundle of ${megabytes(bundle)}, and a Worker can have ${megabytes(WORKER_SIZE)}`
    : `need at least ${megabytes(least)} of memory, and a Worker has ${megabytes(WORKER_MEMORY)}`;
  const listed = models.map(({ summary }, i) => `${summary.name} ${megabytes(shares[i])}`).join(", ");
  throw new SpanletError(
    `The models do not fit: they ${problem}. In memory they take: ${listed}. ` +
      "Choose some with SPANLET_MODELS=a,b, and deploy the others as a second worker.",
  );
}

export function describeFit({ leftOut, size, memory, defaults: { MAX_BODY_BYTES: body } }: Fit): string {
  const lines = [`The models take ${megabytes(size)} of the bundle. At most ${megabytes(memory)} of memory.`];
  if (body) {
    lines.push(
      `MAX_BODY_BYTES is lowered to ${body}: the models leave no room for the worst request of a larger size. ` +
        "To allow more, deploy fewer with SPANLET_MODELS=a,b.",
    );
  }
  if (leftOut.length > 0) {
    lines.push(
      `Left out for lack of room: ${leftOut.join(", ")}. ` +
        `Deploy a second worker with SPANLET_MODELS=${leftOut.join(",")}, or choose this one's models in the same way.`,
    );
  }
  return lines.join("\n");
}
