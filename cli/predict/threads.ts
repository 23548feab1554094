// `spanlet predict` on several cores. This module is also what each worker thread runs.

import { statSync } from "node:fs";
import { Readable } from "node:stream";
import { isMainThread, MessageChannel, type MessagePort, Worker, workerData } from "node:worker_threads";
import { type Endpoint, expose, wrap } from "comlink";
import { least } from "d3-array";
import { SpanletError } from "../../shared/errors.ts";
import type { Model } from "../../shared/model.ts";
import { type LineOptions, predictLines, type Text } from "../../trainer/evaluation/scoring/predict-lines.ts";
import { openModel } from "../../trainer/loading/open-model.ts";

/** The batches that wait for each thread, so that none stands idle behind a slow one. */
const QUEUED = 4;

/** What a thread needs to open the model that the command has opened. */
export interface Assignment {
  readonly name: string;
  /** The model's files, each with the time of its last change. */
  readonly files: readonly (readonly [path: string, changed: number])[];
  readonly options: LineOptions;
}

/** A user's mistake is returned, since an error loses its class between threads. */
type Labeller = (texts: readonly Text[]) => Promise<string | { mistake: string }>;

function labellerFor({ name, files, options }: Assignment): Labeller {
  let opened: Promise<Model> | undefined;
  async function open(): Promise<Model> {
    const model = await openModel(name);
    const replaced = files.find(([path, changed]) => statSync(path).ctimeMs !== changed);
    if (replaced) throw new SpanletError(`${replaced[0]} changed while it was in use. Run the command again.`);
    return model;
  }
  return async (texts) => {
    try {
      opened ??= open();
      let lines = "";
      for await (const piece of predictLines(await opened, [texts], options)) lines += piece;
      return lines;
    } catch (error) {
      if (error instanceof SpanletError) return { mistake: error.message };
      throw error;
    }
  };
}

class Thread {
  private readonly worker: Worker;
  private readonly labeller: Labeller;
  /** What rejects each call that is under way. A worker that dies would never answer them. */
  readonly waiting = new Set<(error: Error) => void>();
  private failure: Error | undefined;

  constructor(assignment: Assignment) {
    const { port1, port2: port } = new MessageChannel();
    // The command has already said what opening the model has to say, so a thread's standard error is not passed on.
    const options = { workerData: { port, assignment }, transferList: [port], stderr: true };
    this.worker = new Worker(new URL(import.meta.url), options).on("error", ({ message }) => {
      this.failure = new SpanletError(`A thread stopped: ${message}. If memory ran out, add --threads 1.`);
      for (const reject of this.waiting) reject(this.failure);
    });
    this.labeller = wrap<Labeller>(port1 as unknown as Endpoint);
  }

  async label(texts: readonly Text[]): Promise<string> {
    if (this.failure) throw this.failure;
    const result = await new Promise<Awaited<ReturnType<Labeller>>>((resolve, reject) => {
      this.waiting.add(reject);
      this.labeller(texts)
        .finally(() => this.waiting.delete(reject))
        .then(resolve, reject);
    });
    if (typeof result !== "string") throw new SpanletError(result.mistake);
    return result;
  }

  async end(): Promise<void> {
    await this.worker.terminate();
  }
}

/** The lines for each batch, in order, each as soon as it and those before it are ready. */
export async function* predictOnThreads(
  assignment: Assignment,
  batches: AsyncIterable<readonly Text[]>,
  count: number,
): AsyncGenerator<string> {
  const threads = Array.from({ length: count }, () => new Thread(assignment));
  const label = (texts: readonly Text[]): Promise<string> =>
    (least(threads, ({ waiting }) => waiting.size) as Thread).label(texts);
  try {
    yield* Readable.from(batches, { highWaterMark: 1 }).map(label, { concurrency: QUEUED * count });
  } finally {
    await Promise.all(threads.map((thread) => thread.end()));
  }
}

if (!isMainThread && workerData?.assignment) {
  const { port, assignment } = workerData as { port: MessagePort; assignment: Assignment };
  expose(labellerFor(assignment), port as unknown as Endpoint);
}
