// Training speed of the default tagger on each backend present: npm run bench:training [-- --help]
import { spawnSync } from "node:child_process";
import { availableParallelism, cpus } from "node:os";
import { Command, Option } from "commander";
import { CELLS, type Cell } from "../../shared/encoder/recurrent.ts";
import { SpanletError } from "../../shared/errors.ts";
import { describeNetwork } from "../../shared/file/spec.ts";
import { Random } from "../../shared/random.ts";
import { IMPLEMENTATIONS, type Implementation } from "../../trainer/backends/names.ts";
import type { Operations } from "../../trainer/backends/operations.ts";
import { selectBackend } from "../../trainer/backends/select.ts";
import { tokensIn } from "../../trainer/model/shard.ts";
import { initialWeights } from "../../trainer/model/weights.ts";
import { deal } from "../../trainer/run/batches.ts";
import { DataParallel } from "../../trainer/run/parallel/data-parallel.ts";
import { BY_TASK, DEFAULTS } from "../../trainer/settings/defaults.ts";
import { HEADS, partsOf, shardOf } from "../backends/networks.ts";

const defaults = BY_TASK.ner;

function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) command.error(`Expected a whole number above 0, not "${text}".`, { exitCode: 2 });
  return Number(text);
}

const command: Command = new Command("npm run bench:training --")
  .addOption(new Option("--backend <name>", "only this one").choices(IMPLEMENTATIONS))
  .option("--seconds <n>", "for each figure", positive, 5)
  .option("--batch-size <n>", "sentences in a batch", positive, 64)
  .option("--hidden <n>", "the width of the state", positive, defaults.hidden)
  .option("--layers <n>", "recurrent layers", positive, defaults.layers);
const options = command.parse().opts<{
  backend?: Implementation;
  seconds: number;
  batchSize: number;
  hidden: number;
  layers: number;
}>();

const BATCHES = 16;

/** Whole steps: the embeddings, both directions, dropout, the CRF, all gradients and Adam. */
async function tokensPerSecond(ops: Operations, cell: Cell, threads: number): Promise<number> {
  const { hidden, layers } = options;
  const embedder = { features: defaults.features, gaps: true, width: defaults.embedding };
  const encoder = { kind: "recurrent", cell, hidden, layers, directions: defaults.directions } as const;
  const parts = partsOf({ embedder, encoder, heads: [HEADS.tags.crf] }, defaults.maxFeatures, DEFAULTS.vectorWidth);
  const random = new Random("lengths");
  const batches = Array.from({ length: BATCHES }, (_, batch) => {
    // Like news text: 15 tokens on average, with many short sentences and a few of over 40.
    const lengths = Array.from(
      { length: options.batchSize },
      () => Math.ceil(58 * random.float() * random.float()) || 1,
    );
    return deal(
      lengths.map((_, item) => [item]),
      lengths,
      threads,
    ).map((groups, thread) => {
      const own = groups.map(([item]) => lengths[item]);
      return shardOf(parts, own, batch * threads + thread);
    });
  });

  const network = new DataParallel(ops, parts, defaults, threads);
  await network.write("weights", initialWeights(describeNetwork(parts), 1));
  let step = 0;
  async function trainFor(seconds: number): Promise<number> {
    const began = performance.now();
    let tokens = 0;
    while (step % network.stepsPerRead > 0 || performance.now() - began < 1000 * seconds) {
      const shards = batches[step % BATCHES];
      const loss = await network.train(shards, ++step, defaults.learningRate, step % network.stepsPerRead === 0);
      if (!Number.isFinite(loss)) throw new Error(`The loss is ${loss} at step ${step}.`);
      tokens += shards.reduce((sum, { lengths }) => sum + tokensIn(lengths), 0);
    }
    return (1000 * tokens) / (performance.now() - began);
  }
  // The first steps compile shaders and start threads.
  await trainFor(options.seconds / 2);
  return trainFor(options.seconds).finally(() => network.dispose());
}

async function measure(name: Implementation): Promise<void> {
  const { ops, description } = await selectBackend(name);
  for (const threads of name === "wasm" ? new Set([1, Math.min(8, availableParallelism())]) : [1]) {
    const rates: string[] = [];
    for (const cell of CELLS) rates.push(Math.round(await tokensPerSecond(ops, cell, threads)).toLocaleString("en"));
    const label = name === "wasm" ? `${description}, ${threads} ${threads > 1 ? "threads" : "thread"}` : description;
    console.log(`| ${label} | ${rates.join(" | ")} |`);
  }
}

if (options.backend) {
  await measure(options.backend).catch((error: unknown) => {
    if (!(error instanceof SpanletError)) throw error;
    console.error(error.message);
    process.exitCode = 2;
  });
} else {
  const { layers, hidden, batchSize } = options;
  console.log(`Training tokens/s: ${layers} x ${hidden} bidirectional with a CRF, batches of ${batchSize} sentences`);
  console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}\n`);
  console.log(`| Backend | ${CELLS.join(" | ").toUpperCase()} |\n| --- |${" ---: |".repeat(CELLS.length)}`);
  // Each backend gets a process of its own, since their native libraries can clash. Those that are absent are listed last.
  const notes = IMPLEMENTATIONS.map((name) => {
    const again = [...process.execArgv, ...process.argv.slice(1), "--backend", name];
    const { status, stderr } = spawnSync(process.execPath, again, { stdio: [0, 1, "pipe"], encoding: "utf8" });
    if (status !== 0 && status !== 2) process.exitCode = 1;
    return status === 0 ? "" : `\n${stderr.trim() || `The ${name} backend crashed.`}`;
  });
  console.error(notes.join(""));
}
