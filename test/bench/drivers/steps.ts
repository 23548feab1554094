// Steps of training the tagger that starts from no base, on batches that PyTorch is given too.

import { WORD_CODES } from "../../../shared/embedder/word-vectors.ts";
import { describeNetwork } from "../../../shared/file/spec.ts";
import { outputWidthOf } from "../../../shared/network/layers.ts";
import { selectBackend } from "../../../trainer/backends/select.ts";
import type { Shard } from "../../../trainer/model/shard.ts";
import { DataParallel } from "../../../trainer/run/parallel/data-parallel.ts";
import { prepare } from "../../../trainer/run/prepare.ts";
import { readTrainingData } from "../../../trainer/run/read-data.ts";
import { settingsSchema } from "../../../trainer/settings/schema.ts";
import { serve } from "./serve.ts";

const [data, dev, count] = process.argv.slice(2);
const threads = Number(count);
const { ops } = await selectBackend("wasm");
const given = settingsSchema.parse({ data: [data], dev: [dev], out: "unused.onnx", threads });
const silent = { log(): void {}, live: false };
const run = await prepare(given, await readTrainingData(given, silent.log), undefined, silent);
const { settings, parts, feed } = run;
const { embedder, heads } = describeNetwork(parts);
const [{ table }] = embedder.bags;
const network = new DataParallel(ops, parts, settings, threads);
await network.write("weights", run.weights);

let drawn = 0;
let step = 0;
let batches: Shard[][] = [];

function plain({ lengths, ids, bags, targets }: Shard): number[][] {
  const words = ids.filter((_, slot) => slot % embedder.slots === 0);
  const features = bags[table.name];
  return [lengths, words, features.sources, features.targets, targets[heads[0].name].gold].map((values) =>
    Array.from(values),
  );
}

await serve({
  sizes: () => ({
    threads,
    hidden: settings.hidden,
    layers: settings.layers,
    embedding: settings.embedding,
    features: table.shape[0],
    words: parts.tensors[WORD_CODES].shape[0],
    vector: embedder.vectorWidth,
    tags: outputWidthOf(heads[0]),
  }),
  /** Makes the next batches, and gives each whole: its lengths, words, feature bags and tags. */
  async draw(count: number) {
    const next = Array.from({ length: count }, () => drawn++);
    batches = await Promise.all(next.map((number) => feed.shards(number, threads)));
    return Promise.all(next.map(async (number) => plain((await feed.shards(number, 1))[0])));
  },
  async train(count = batches.length) {
    for (const shards of batches.splice(0, count)) await network.train(shards, ++step, settings.learningRate);
  },
});
