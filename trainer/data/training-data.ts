import type { Example } from "./example.ts";
import type { DataOptions } from "./options.ts";
import { readData } from "./read.ts";

export type Task = "ner" | "classify" | "lm";

export interface TrainingSources extends DataOptions {
  readonly data: readonly string[];
  readonly dev: readonly string[];
  readonly seed: number;
  readonly task?: Task;
}

export interface TrainingData {
  readonly task: Task;
  readonly train: Example[];
  readonly dev: Example[];
}

export async function readTrainingData(sources: TrainingSources, log: (line: string) => void): Promise<TrainingData> {
  const { examples, problems } = await readData(sources.data, sources);
  for (const line of problems.summary()) log(line);
  if (sources.dev.length > 0)
    return { task: "ner", train: examples, dev: (await readData(sources.dev, sources)).examples };
  return { task: "ner", train: examples.filter((_, i) => i % 10 > 0), dev: examples.filter((_, i) => i % 10 === 0) };
}
