// The three ways to reach a feature. Each opens a new process, so that its memory and its caches are its own.

import { join } from "node:path";
import { nodeDriver } from "../driver.ts";
import { CLI, peakMemory, REPORT_USAGE, runNode } from "../processes.ts";
import { once } from "../setup.ts";
import { build, launch } from "../workerd.ts";
import type { Language } from "./languages.ts";
import { folderOf, type ModelName } from "./models.ts";

export interface Cost {
  /** Milliseconds of CPU for each input. */
  readonly time: number;
  /** The most megabytes that the process has held so far. */
  readonly memory: number;
}

export interface Session extends AsyncDisposable {
  warmUp?(inputs: readonly string[]): Promise<Cost>;
  costOf(inputs: readonly string[]): Promise<Cost>;
}

export type Interface = (language: Language) => Promise<Session>;

const pathOf = async (language: Language, model: ModelName): Promise<string> =>
  join(await folderOf(language, model), `${model}.onnx`);

const workerOf = once((models: string) => build({ models }));

export const http =
  (model: ModelName, fields: object = {}): Interface =>
  async (language) => {
    const worker = await launch(await workerOf(await folderOf(language, model)));
    async function costOf(texts: readonly string[]): Promise<Cost> {
      const time = await worker.cpuOf(async () => {
        for (const text of texts) await worker.post(`/v1/models/${model}`, JSON.stringify({ text, ...fields }));
      });
      return { time: time / texts.length, memory: peakMemory(worker.child) };
    }
    return { warmUp: costOf, costOf, [Symbol.asyncDispose]: worker[Symbol.asyncDispose] };
  };

/** A job of `drivers/model.ts`, or with no model, of `drivers/data.ts`. */
export const library =
  (job: string, model?: ModelName, options: object = {}): Interface =>
  async (language) => {
    const driver = model ? nodeDriver("model", await pathOf(language, model)) : nodeDriver("data");
    async function costOf(inputs: readonly string[]): Promise<Cost> {
      const { cpu } = await driver.ask(job, inputs, ...(model ? [options] : []));
      return { time: cpu / inputs.length, memory: peakMemory(driver.child) };
    }
    return { warmUp: costOf, costOf, [Symbol.asyncDispose]: driver[Symbol.asyncDispose] };
  };

/** A whole process for one input. */
const command = (run: (input: string) => [args: string[], stdin?: string]): Session => ({
  async costOf([input]) {
    const [args, stdin] = run(input);
    const { report } = runNode([...REPORT_USAGE, CLI, ...args], stdin);
    const { userCPUTime, systemCPUTime, maxRSS }: NodeJS.ResourceUsage = JSON.parse(report);
    return { time: (userCPUTime + systemCPUTime) / 1000, memory: maxRSS / 1024 };
  },
  async [Symbol.asyncDispose]() {},
});

export const modelCommand =
  (name: "predict" | "redact", model: ModelName, ...flags: string[]): Interface =>
  async (language) => {
    const path = await pathOf(language, model);
    return command((text) => [[name, path, ...flags], `${text}\n`]);
  };

export const dataCommand =
  (argsOf: (train: string, dev: string) => string[]): Interface =>
  async () =>
    command((folder) => [argsOf(join(folder, "train.jsonl"), join(folder, "dev.jsonl"))]);
