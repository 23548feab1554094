// What the rows share: the command's options, what they need of the machine, and a scratch folder.

import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command } from "commander";

export const ROOT = resolve(import.meta.dirname, "../..");

interface Options {
  readonly root?: string;
  readonly tagger: string;
  readonly russian: string;
  readonly japanese?: string;
  readonly classifier: string;
  readonly earlier?: string;
  readonly python: string;
  readonly transformersJs?: string;
  readonly bert?: string;
  readonly cache: string;
  readonly quick?: boolean;
  readonly list?: boolean;
}

export const bundled = (name: string): string => join(ROOT, "models", `${name}.onnx`);

export const command = new Command("npm run bench --")
  .argument("[rows...]", "only these, by parts of their names: ratios, start, features, ner/http, ja")
  .option("--root <folder>", "the corpora, laid out as for the recipes")
  .option("--tagger <file>", "an English tagger", bundled("ner-en"))
  .option("--russian <file>", "a Russian tagger", bundled("ner-ru"))
  .option("--japanese <file>", "a Japanese tagger")
  .option("--classifier <file>", "an English classifier", bundled("sentiment-en"))
  .option("--earlier <folder>", "a built checkout of version 0.1.0")
  .option("--python <file>", "a Python with test/bench/peers/requirements.txt installed", "python3")
  .option("--transformers-js <folder>", "where @huggingface/transformers was installed")
  .option("--bert <folder>", "BERT-base NER for transformers.js, with onnx/model_quantized.onnx")
  .option("--cache <folder>", "where the models that it trains are kept", join(tmpdir(), "spanlet-bench"))
  .option("--quick", "fewer rounds and a tenth of the largest input, to see that it runs")
  .option("--list", "name the rows")
  .parse();

export const options = command.opts<Options>();

/** A row lacks a peer, a corpus or a model. The message says how to supply it. */
export class Missing extends Error {}

export function given(key: Exclude<keyof Options, "python" | "cache" | "quick" | "list">): string {
  const path = options[key];
  const flag = command.options.find((option) => option.attributeName() === key)?.long;
  if (path === undefined || !existsSync(path)) throw new Missing(`needs ${flag}${path ? `: there is no ${path}` : ""}`);
  return resolve(path);
}

export function corpus(name: string): string {
  const path = join(given("root"), name);
  if (!existsSync(path)) throw new Missing(`needs ${name} under --root`);
  return path;
}

export function pythonWith(module: string): string {
  const look = `import importlib.util, sys; sys.exit(not importlib.util.find_spec("${module}"))`;
  if (spawnSync(options.python, ["-c", look]).status === 0) return options.python;
  throw new Missing(`needs a --python that has ${module}`);
}

const folders = [mkdtempSync(join(tmpdir(), "spanlet-bench-"))];
process.on("exit", () => {
  for (const folder of folders) rmSync(folder, { recursive: true });
});

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));

export const scratch = (): string => mkdtempSync(join(folders[0], "/"));

export const removeAtExit = (folder: string): void => void folders.push(folder);

/** Several rows need the same bundle or corpus. */
export function once<Value, Key = void>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new Map<Key, Value>();
  return (key) => made.get(key) ?? (made.set(key, make(key)).get(key) as Value);
}
