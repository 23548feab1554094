import { Command, CommanderError } from "commander";
import manifest from "../package.json" with { type: "json" };
import { SpanletError } from "../shared/errors.ts";
import { guardProcess } from "../trainer/system/file-guard.ts";
import { mayExhaustHeap } from "../trainer/system/heap.ts";
import { isClosedPipe, watchStandardStreams } from "../trainer/system/standard-streams.ts";
import { joinSupervisor, runSupervised } from "./supervisor.ts";

interface Subcommand {
  readonly summary: string;
  readonly readsNoData?: true;
  /** Only the command that runs is loaded, so that `predict` does not wait for TensorFlow.js. */
  load(): Promise<{ define(command: Command): void }>;
}

const SUBCOMMANDS: Record<string, Subcommand> = {
  train: { summary: "train a model and write it as one int8 ONNX file", load: () => import("./commands/train.ts") },
  pretrain: {
    summary: "learn from raw text, for `train --from` to start from",
    load: () => import("./commands/pretrain.ts"),
  },
  distill: {
    summary: "train a model on what a larger one makes of raw text",
    load: () => import("./commands/distill.ts"),
  },
  check: {
    summary: "count what is in your data, and find what is wrong with it",
    load: () => import("./commands/check.ts"),
  },
  split: { summary: "divide data into train, dev and test, with no leaks", load: () => import("./commands/split.ts") },
  convert: { summary: "write data as JSONL or CoNLL", load: () => import("./commands/convert.ts") },
  init: {
    summary: "write a commented recipe for your data, or a worker's project",
    load: () => import("./commands/init.ts"),
  },
  evaluate: { summary: "score a model on labelled data", load: () => import("./commands/evaluate.ts") },
  suggest: {
    summary: "pick the unlabelled texts that are most worth labelling next",
    load: () => import("./commands/suggest.ts"),
  },
  predict: { summary: "run a model on a text a line, or on a data file", load: () => import("./commands/predict.ts") },
  redact: {
    summary: "hide personal data in a file or a pipe",
    readsNoData: true,
    load: () => import("./commands/redact.ts"),
  },
  build: {
    summary: "check the models of a worker, and hand them to wrangler",
    readsNoData: true,
    load: () => import("./commands/build.ts"),
  },
  serve: {
    summary: "serve models and transformers over HTTP, on Node",
    readsNoData: true,
    load: () => import("./commands/serve.ts"),
  },
  "setup-transformers": {
    summary: "install what runs transformers",
    load: () => import("./commands/setup-transformers.ts"),
  },
  "setup-gpu": { summary: "install the GPU backends for training", load: () => import("./commands/setup-gpu.ts") },
};

const USER_MISTAKE = 2;

async function main(): Promise<void> {
  const [first, ...args] = process.argv.slice(2);
  // `npm run` moves to the package's folder, but the user's paths start from where they typed it.
  if (process.env.npm_lifecycle_event === "train" && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
  if (!joinSupervisor() && !SUBCOMMANDS[first]?.readsNoData && mayExhaustHeap(args))
    return runSupervised([first, ...args]);

  const program = new Command("spanlet")
    .description("Train small recurrent text models, and run them anywhere.")
    .version(manifest.version)
    .exitOverride();
  for (const [name, { summary, load }] of Object.entries(SUBCOMMANDS)) {
    const command = program.command(name).description(summary);
    if (name === (first === "help" ? args[0] : first)) (await load()).define(command);
  }
  guardProcess();
  await program.parseAsync();
}

function fail(error: unknown): never {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : USER_MISTAKE);
  // A gate that failed must not pass because its output was piped into `head`.
  if (isClosedPipe(error)) process.exit(process.exitCode ?? 0);
  const mistake = error instanceof SpanletError;
  console.error(mistake ? `error: ${error.message}` : error);
  process.exit(mistake ? USER_MISTAKE : 1);
}

watchStandardStreams(fail);
main().catch(fail);
