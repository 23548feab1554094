import { SpanletError } from "../../shared/errors.ts";
import type { CheckedModel } from "./check-models.ts";

const MB = 2 ** 20;

const WORKER_MEMORY = 128 * MB;
const WORKER_SIZE = 64 * MB;

/** For the worker's own objects, and the worst request of 1 MB: a million tokens, every other one an entity. */
const REQUEST_MEMORY = 52 * MB;

const CODE_SIZE: Readonly<Record<string, number>> = { simd: 1 * MB, onnxruntime: 16 * MB };

const sizeOf = ({ file, rules }: CheckedModel): number => file.bytes.length + (rules?.phrases.byteLength ?? 0);

export const megabytes = (bytes: number): string => `${(bytes / MB).toFixed(1)} MB`;

/** The most memory that a worker with these models will take. It refuses a set that is too much for one. */
export function memoryNeeded(models: readonly CheckedModel[]): number {
  const files = models.reduce((sum, model) => sum + sizeOf(model), 0);
  const memory = models.reduce((sum, { wasm }) => sum + wasm, files + REQUEST_MEMORY);
  const size = files + Math.max(...models.map(({ summary }) => CODE_SIZE[summary.engine]));
  if (memory <= WORKER_MEMORY && size <= WORKER_SIZE) return memory;

  const problem =
    memory > WORKER_MEMORY
      ? `need ${megabytes(memory)} of memory with the largest request, and a Worker has ${megabytes(WORKER_MEMORY)}`
      : `make a bundle of ${megabytes(size)}, and a Worker can have ${megabytes(WORKER_SIZE)}`;
  const shares = models.map((model) => `${model.summary.name} ${megabytes(sizeOf(model) + model.wasm)}`).join(", ");
  throw new SpanletError(
    `The models do not fit: they ${problem}. In memory they take: ${shares}. ` +
      "Choose some with SPANLET_MODELS=a,b, and deploy the others as a second worker.",
  );
}
