import { statSync } from "node:fs";
import { type LineOptions, predictLines, type Text } from "../../trainer/evaluation/scoring/predict-lines.ts";
import type { Opened } from "../../trainer/loading/open-model.ts";

/** A thread takes about as long to start and warm up as this many characters take to tag. */
const WORTH_THREADS = 1_000_000;
/** Each thread has its own copy of the model, and one thread reads and writes for them all. */
const MOST_THREADS = 8;

export interface Job {
  /** The model as the user named it. */
  readonly name: string;
  readonly opened: Opened;
  /** The input's bytes, or 0 if they are not known. */
  readonly size: number;
  readonly threads?: number;
  readonly options: LineOptions;
}

/** A transformer has threads of its own, and a model that came through a pipe cannot be read again. */
const suitsThreads = ({ model, heavy, paths }: Opened): boolean =>
  !heavy && (model.task === "ner" || model.task === "classify") && paths.every((path) => statSync(path).isFile());

/** The output for batches of texts. Once the input proves to be large, the rest of it goes to worker threads. */
export async function* outputLines(
  { name, opened, size, threads, options }: Job,
  batches: AsyncIterable<readonly Text[]> | Iterable<readonly Text[]>,
): AsyncGenerator<string> {
  if (threads === 1 || !suitsThreads(opened)) return yield* predictLines(opened.model, batches, options);
  const paths = [...opened.paths, ...(opened.rules ? [opened.rules.path] : [])];
  const files = paths.map((path) => [path, statSync(path).ctimeMs] as const);
  const rest = (async function* () {
    yield* batches;
  })();
  try {
    for (let read = size >= WORTH_THREADS ? size : 0; read < WORTH_THREADS; ) {
      const { done, value: texts } = await rest.next();
      if (done) return;
      for (const { text } of texts) read += text.length + 1;
      yield* predictLines(opened.model, [texts], options);
    }
    const count = threads ?? Math.min(MOST_THREADS, (await import("node:os")).availableParallelism());
    if (count === 1) return yield* predictLines(opened.model, rest, options);
    const { predictOnThreads } = await import("./threads.ts");
    yield* predictOnThreads({ name, files, options }, rest, count);
  } finally {
    // It is not waited for, since standard input may be waiting for a line.
    rest.return().catch(() => {});
  }
}
