// Times whole steps of fine-tuning a random transformer, in turns with PyTorch if asked. It needs no download:
// npx tsx scripts/transformers/speed.ts --backend tensorflow --size base [--python .venv/bin/python]

import { spawn } from "node:child_process";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import * as tf from "@tensorflow/tfjs-core";
import { Command, Option } from "commander";
import { median } from "d3-array";
import { describeNetwork } from "../../shared/file/spec.ts";
import type { TagsHead } from "../../shared/heads/tags/head.ts";
import { TagSet } from "../../shared/heads/tags/tag-set.ts";
import { HEADS, shardOf, transformerParts, weightsOf } from "../../test/backends/networks.ts";
import { IMPLEMENTATIONS, type Implementation } from "../../trainer/backends/names.ts";
import { STARTERS, selectBackend } from "../../trainer/backends/select.ts";
import { DataParallel } from "../../trainer/run/parallel/data-parallel.ts";

const SIZES = {
  mini: { layers: 6, width: 384, heads: 12, inner: 1536 },
  base: { layers: 12, width: 768, heads: 12, inner: 3072 },
};

const options = new Command()
  .addOption(new Option("--backend <name>").choices(IMPLEMENTATIONS).default("wasm"))
  .addOption(new Option("--size <name>", "as MiniLM-L6, or as BERT-base").choices(Object.keys(SIZES)).default("base"))
  .option("--batch-size <n>", "sequences in a batch", Number, 16)
  .option("--length <n>", "pieces in each, so that PyTorch has no padding to waste time on", Number, 32)
  .option("--rounds <n>", "turns, of which the median counts", Number, 5)
  .option("--steps <n>", "steps in each turn", Number, 2)
  .option("--python <path>", "a Python that has torch and transformers")
  .parse()
  .opts<
    Record<"batchSize" | "length" | "rounds" | "steps", number> & {
      backend: Implementation;
      size: keyof typeof SIZES;
      python?: string;
    }
  >();
const { batchSize, length, rounds, steps } = options;

type Seconds = Record<"cpu" | "wall", number>;

// A small vocabulary, since PyTorch would update every row of the table, where Spanlet updates only those that it reads.
const shape = { ...SIZES[options.size], vocabulary: 2000, positions: 512, epsilon: 1e-12 };
const { ops, description } = await selectBackend(options.backend, STARTERS, true);
const head = HEADS.tags.softmax as TagsHead;
const parts = transformerParts(shape, [head]);
const network = new DataParallel(ops, parts, { dropout: 0.1, embeddingDropout: 0.1, weightDecay: 0.01 }, 1);
await network.write("weights", weightsOf(describeNetwork(parts)));
// Each sequence gains two special pieces.
const shards = [0, 1, 2, 3].map((seed) => shardOf(parts, new Array(batchSize).fill(length - 2), seed));

let step = 0;
async function ours(): Promise<Seconds> {
  const [usage, began] = [process.cpuUsage(), performance.now()];
  for (let i = 0; i < steps; i++) await network.train([shards[step++ % shards.length]], step, 1e-5);
  const { user, system } = process.cpuUsage(usage);
  return { cpu: (user + system) / 1e6, wall: (performance.now() - began) / 1000 };
}

function pytorch(python: string): () => Promise<Seconds> {
  const threads = options.backend === "wasm" ? 1 : availableParallelism();
  const given = JSON.stringify({ ...shape, batchSize, length, threads, tags: new TagSet(head.labels).size });
  const child = spawn(python, [join(import.meta.dirname, "steps.py"), given], { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return async () => {
    child.stdin.write(`${steps}\n`);
    return JSON.parse((await lines.next()).value);
  };
}

const runners = Object.entries({ Spanlet: ours, ...(options.python && { PyTorch: pytorch(options.python) }) });
const times = runners.map((): Seconds[] => []);
const memory: string[] = [];
// The first turn warms up.
for (let round = 0; round <= rounds; round++) {
  for (const [i, [, run]] of runners.entries()) times[i].push(await run());
  memory.push(`${Math.round(process.memoryUsage.rss() / 1e6)} MB/${tf.memory().numTensors}`);
}
console.log(
  `${options.size}, ${batchSize} x ${length} pieces; ${description}; ${availableParallelism()} of ${cpus()[0].model}`,
);
for (const [i, [name]] of runners.entries()) {
  const rate = (clock: keyof Seconds): number =>
    Math.round((steps * batchSize * length) / (median(times[i].slice(1), (one) => one[clock]) ?? 0));
  console.log(`${name}: ${rate("wall")} pieces a second, and ${rate("cpu")} a second of CPU time`);
}
console.log(`Resident memory and tensors after each turn: ${memory.join(", ")}`);
process.exit();
