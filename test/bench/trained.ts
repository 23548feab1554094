// The models that the defaults train. Each is trained once, and kept under --cache.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Size } from "../../trainer/settings/defaults.ts";
import { CLI } from "./processes.ts";
import { corpus, given, options } from "./setup.ts";

export const CORPORA = {
  conll2003: { train: "conll2003/eng.train.gz", dev: "conll2003/eng.testa", test: "conll2003/eng.testb", flags: [] },
  snips: { train: "snips/train", dev: "snips/dev", test: "snips/test", flags: ["--task", "ner"] },
  "snips-both": { train: "snips/train", dev: "snips/dev", test: "snips/test", flags: [] },
  nerel: { train: "nerel/NEREL-v1.1/train", dev: "nerel/NEREL-v1.1/dev", test: "nerel/NEREL-v1.1/test", flags: [] },
  banking77: { train: "banking77/train.csv", dev: undefined, test: "banking77/test.csv", flags: [] },
  sst2: { train: "sst2/train.tsv.gz", dev: "sst2/dev.tsv", test: "sst2/test.tsv", flags: [] },
} as const;

export type CorpusName = keyof typeof CORPORA;

export const earlierCli = (): string => join(given("earlier"), "bin/spanlet.js");

export const earlierBundled = (name: string): string => join(given("earlier"), "models", `${name}.onnx`);

export function trainingArguments(name: CorpusName): string[] {
  const { train, dev, flags } = CORPORA[name];
  return ["train", corpus(train), ...(dev ? ["--dev", corpus(dev)] : []), ...flags];
}

function kept(file: string, command: () => string[]): string {
  const path = join(options.cache, file);
  if (existsSync(path)) return path;
  const args = [...command(), "--out", path];
  mkdirSync(options.cache, { recursive: true });
  console.error(`Training ${path}, once.`);
  execFileSync(process.execPath, args, { stdio: ["ignore", "ignore", "pipe"] });
  return path;
}

export const trained = (name: CorpusName, size: Size = "balanced"): string =>
  kept(`${name}-${size}.onnx`, () => [CLI, ...trainingArguments(name), "--size", size, "--threads", "1"]);

/** A classifier's speed does not depend on its weights, so one epoch is enough. */
export const trainedByEarlier = (name: CorpusName): string =>
  kept(`${name}-0.1.0.onnx`, () => [earlierCli(), ...trainingArguments(name), "--epochs", "1"]);
