import { createRequire } from "node:module";
import { setFlagsFromString } from "node:v8";
import { MessageChannel, Worker } from "node:worker_threads";
import { type Endpoint, type Remote, wrap } from "comlink";
import { SpanletError } from "../../../shared/errors.ts";
import type { ModelParts } from "../../../shared/file/manifest.ts";
import { describeNetwork, parametersOf } from "../../../shared/file/spec.ts";
import type { Batch, Network, Outputs } from "../../../shared/network/batch.ts";
import { sizeOf } from "../../../shared/onnx/tensor.ts";
import { GPU_BACKENDS } from "../../backends/names.ts";
import type { Operations } from "../../backends/operations.ts";
import type { PieceInputs, Shard } from "../../model/shard.ts";
import type { Weights } from "../../model/weights.ts";
import { Exchange } from "./exchange.ts";
import { type Regularisation, Replica, type StateGroup, type Step } from "./replica.ts";
import type { WorkerData } from "./replica-worker.ts";
import { renumberRows, splitBatch } from "./sharding.ts";

/** Reading from a GPU waits for all its queued work, and it then idles until the next batch is made. */
const GPU_STEPS_PER_READ = 16;

/**
 * Lets the heap double between full collections. A step leaves nothing in the old generation, so V8 would give that
 * almost no room to grow. The steps' typed arrays count against the same room, and it would collect without pause.
 */
const spareCollector = (): void => setFlagsFromString("--heap-growing-percent=100");

function concatenated(arrays: readonly Float32Array[]): Float32Array {
  const joined = new Float32Array(arrays.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const array of arrays) {
    joined.set(array, at);
    at += array.length;
  }
  return joined;
}

/**
 * Synchronous data parallelism: one replica of the network on this thread, and the others on worker threads. A
 * network of one replica can be `detached` onto a worker too, so that several networks train at once.
 */
export class DataParallel implements Network {
  readonly engine = "float";
  /** How often it is worth reading the loss. */
  readonly stepsPerRead: number;
  private readonly local: Replica | undefined;
  private readonly workers: Worker[] = [];
  /** The local one is last, so that the others have their work before it holds this thread. */
  private readonly replicas: (Replica | Remote<Replica>)[] = [];
  /** The workers' last update, which goes on while the next batch is made. */
  private updating: Promise<unknown> = Promise.resolve();
  /** Aborts when a worker dies, since its calls would otherwise never settle. */
  private readonly failure = new AbortController();

  constructor(
    ops: Operations,
    private readonly parts: ModelParts,
    { dropout, embeddingDropout, weightDecay, encoderRate, featureRate, headRate }: Regularisation,
    readonly size: number,
    detached = false,
  ) {
    // A transformer's step is long, and the wait counts for little.
    this.stepsPerRead =
      GPU_BACKENDS.some((name) => name === ops.name) && !parts.manifest.tuning ? GPU_STEPS_PER_READ : 1;
    spareCollector();
    const regularisation = { dropout, embeddingDropout, weightDecay, encoderRate, featureRate, headRate };
    const floats = parametersOf(describeNetwork(parts)).reduce((sum, { shape }) => sum + sizeOf(shape), 0);
    const buffers = size > 1 ? Exchange.allocate(size, floats) : [];
    for (let rank = 0; rank < (detached ? size : size - 1); rank++) {
      const { port1, port2: port } = new MessageChannel();
      const workerData: WorkerData = { port, rank, parts, regularisation, buffers };
      const entry = createRequire(import.meta.url).resolve("#replica-worker");
      const worker = new Worker(entry, { workerData, transferList: [port], execArgv: [] });
      worker
        .on("error", ({ message }) => this.fail(message))
        .on("exit", (code) => this.fail(`it exited with code ${code}`));
      this.workers.push(worker);
      this.replicas.push(wrap<Replica>(port1 as unknown as Endpoint));
    }
    if (detached) return;
    this.local = new Replica(ops, parts, regularisation, size > 1 ? new Exchange(buffers, size - 1) : undefined);
    this.replicas.push(this.local);
  }

  async write(group: StateGroup, values: Weights): Promise<void> {
    await this.all(this.replicas.map((replica) => replica.write(group, values)));
  }

  async read(group: StateGroup): Promise<Weights> {
    return (await this.all([this.replicas[this.size - 1].read(group)]))[0];
  }

  /**
   * One step of the optimiser on a batch of at most `size` shards. Returns the sum of the heads' mean losses. A step that
   * does not read its loss returns 0, and leaves it to be added to the next that does.
   */
  async train(shards: readonly Shard[], number: number, learningRate: number, readsLoss = true): Promise<number> {
    const renumbered = renumberRows(shards);
    const countOf = (name: string): number => shards.reduce((sum, { targets }) => sum + (targets[name]?.count ?? 0), 0);
    const counts = this.parts.manifest.heads.map(({ name }) => countOf(name));
    const step: Step = { number, learningRate, counts, rows: renumbered.rows, readsLoss };
    const losses = this.replicas.map((replica, rank) => replica.differentiate(step, renumbered.shards[rank]));
    const [shares] = await Promise.all([this.all(losses), this.updating]);
    this.updating = this.all(this.replicas.map((replica) => replica.update(step)));
    // Its failure is reported by whatever waits for it next.
    this.updating.catch(() => {});
    return shares.reduce((sum, share) => sum + share, 0);
  }

  async run(batch: Batch): Promise<Outputs> {
    const parts = splitBatch(batch, this.size, this.parts.manifest.encoder?.directions ?? 1);
    const outputs = await this.all(parts.map((part, rank) => this.replicas[this.size - parts.length + rank].run(part)));
    return Object.fromEntries(
      Object.keys(outputs[0]).map((name) => [name, concatenated(outputs.map((own) => own[name]))]),
    );
  }

  async states(inputs: PieceInputs): Promise<Float32Array> {
    return (await this.all([this.replicas[this.size - 1].states(inputs)]))[0];
  }

  async dispose(): Promise<void> {
    await Promise.allSettled([this.updating]);
    this.local?.dispose();
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }

  private fail(cause: string): void {
    this.failure.abort(
      new SpanletError(
        `A training thread stopped: ${cause}. Add --resume to go on from the last checkpoint, with fewer --threads if memory ran out.`,
      ),
    );
  }

  /** As `Promise.all`, but it also rejects if a worker dies. */
  private all<Result>(results: readonly (Result | Promise<Result>)[]): Promise<Result[]> {
    const { signal } = this.failure;
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal.reason);
      signal.addEventListener("abort", abort);
      Promise.all(results)
        .then(resolve, reject)
        .finally(() => signal.removeEventListener("abort", abort));
      signal.throwIfAborted();
    });
  }
}
