import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { onnxruntime } from "../shared/engines/onnxruntime.ts";
import { simd, simdPool } from "../shared/engines/simd/index.ts";
import { readModelFile } from "../shared/file/model-file.ts";
import { describeNetwork } from "../shared/file/spec.ts";
import { Random } from "../shared/random.ts";
import { RUN } from "../shared/text/windows.ts";
import { startWasm } from "../trainer/backends/wasm/index.ts";
import { exportModel } from "../trainer/export/export.ts";
import { restoreWeights, withWeights } from "../trainer/model/quantise.ts";
import { zeroWeights } from "../trainer/model/weights.ts";
import { DataParallel } from "../trainer/run/parallel/data-parallel.ts";
import { prepare } from "../trainer/run/prepare.ts";
import { readTrainingData } from "../trainer/run/read-data.ts";
import { settingsSchema } from "../trainer/settings/schema.ts";
import { TINY, tinyData } from "./fixtures/tiny-models.ts";

const ops = await startWasm();
const smallCache = () => simdPool({ cachedTokens: RUN });

/** An untrained network with large random weights, as tfjs, onnxruntime and the kernels each run it. */
async function networks({ task, kinds, skip, ...shape }) {
  const random = new Random("engines");
  const { folder, data, dev, out } = tinyData(task);
  const vectors = join(folder, "words.vec");
  const numbers = () => Array.from({ length: 10 }, () => random.float().toFixed(3)).join(" ");
  writeFileSync(vectors, Array.from({ length: 300 }, (_, i) => `word${i} ${numbers()}\n`).join(""));
  const given = settingsSchema.parse({
    data: [data],
    dev: [dev],
    out,
    task,
    ...TINY,
    projection: 12,
    vectors,
    ...shape,
  });
  const silent = { log() {}, live: false };
  const dataset = await readTrainingData(given, silent.log);
  const train = dataset.train.map((example, i) => (kinds ? { ...example, labels: [`class ${i % 3}`] } : example));
  const { parts, settings } = await prepare(given, { ...dataset, train }, undefined, silent, kinds);
  if (skip) parts.manifest.encoder.skip = true;
  const weights = zeroWeights(describeNetwork(parts));
  for (const values of Object.values(weights)) values.set(values.map(() => random.float() - 0.5));
  for (const { table, width } of describeNetwork(parts).embedder.bags) weights[table.name].fill(0, 0, width);

  const quantised = withWeights(parts, weights, "int8");
  const file = readModelFile(exportModel(quantised));
  const float = new DataParallel(ops, parts, settings, 1);
  const rounded = Object.keys(weights).map((name) => [name, restoreWeights(quantised.tensors, { name })]);
  await float.write("weights", Object.fromEntries(rounded));
  return { file, float, reference: await onnxruntime.open(file), kernels: await smallCache().open(file) };
}

/** The same sequence number always has the same tokens. A token has any number of pieces, from none up. */
function batchFor(file, sequences) {
  const { embedder, encoder } = describeNetwork(file);
  const tokenOf = (random) => [
    random.below(file.tensors["words.codes"]?.shape[0] ?? 1),
    ...embedder.bags.flatMap(({ slots, table, pooling }) => {
      const filled = pooling === "mean" ? random.below(slots + 1) : slots;
      return Array.from({ length: slots }, (_, slot) => (slot < filled ? 1 + random.below(table.shape[0] - 1) : 0));
    }),
  ];
  const tokens = sequences.flatMap(([number, length]) => {
    const random = new Random("tokens", number);
    return Array.from({ length }, () => tokenOf(random));
  });
  const reads = encoder?.independent ? new Int32Array(tokens.length * encoder.directions).map((_, i) => i) : undefined;
  return { lengths: Int32Array.from(sequences, ([, length]) => length), ids: Int32Array.from(tokens.flat()), reads };
}

const largestGap = (a, b) => a.reduce((gap, value, i) => Math.max(gap, Math.abs(value - b[i])), 0);

const SEQUENCES = [5, 1, 12, 3, 12].map((length, number) => [number, length]);

const SHAPES = [
  ...["lstm", "gru"].flatMap((cell) => [
    { task: "ner", cell, head: "crf", layers: 1, directions: 2 },
    { task: "ner", cell, head: "softmax", layers: 2, directions: 2, vectors: "none" },
    { task: "ner", cell, head: "crf", layers: 2, directions: 1 },
    { task: "classify", cell, layers: 2, directions: 2 },
    { task: "lm", cell, layers: 2, directions: 2 },
    { task: "lm", cell, layers: 1, directions: 1, vectors: "none" },
  ]),
  { task: "ner", cell: "gru", skip: true, embedding: 24 },
  { task: "ner", kinds: ["tags", "classes"], layers: 2, skip: true, embedding: 24 },
  { task: "classify", layers: 0, maxPieces: 50 },
  { task: "ner", kinds: ["tags", "classes"], layers: 1, maxPieces: 50 },
  { task: "ner", kinds: ["classes", "tags"], layers: 0, vectors: "none" },
];

describe.each(SHAPES)("%j", (shape) => {
  const opened = networks(shape);
  const eachHead = async (check) => {
    const { file, ...networks } = await opened;
    expect(file.manifest.heads).toHaveLength(shape.kinds?.length ?? 1);
    for (const { name } of file.manifest.heads) {
      await check(async (network, sequences) => (await network.run(batchFor(file, sequences)))[name], {
        file,
        ...networks,
      });
    }
  };

  test("tfjs, onnxruntime and the kernels give the same scores", () =>
    eachHead(async (scoresOf, { float, reference, kernels }) => {
      const expected = await scoresOf(reference, SEQUENCES);
      expect(Math.max(...expected) - Math.min(...expected)).toBeGreaterThan(0.5);
      for (const network of [float, kernels]) {
        const scores = await scoresOf(network, SEQUENCES);
        expect(scores.length).toBe(expected.length);
        expect(largestGap(scores, expected)).toBeLessThan(1e-3);
      }
    }));

  test("a sequence scores the same, to the bit, alone and in a batch", () =>
    eachHead(async (scoresOf, { reference, kernels }) => {
      for (const network of [reference, kernels]) {
        const alone = [];
        for (const sequence of SEQUENCES) alone.push(...(await scoresOf(network, [sequence])));
        expect([...(await scoresOf(network, SEQUENCES))]).toEqual(alone);
      }
    }));

  test("the kernels give the same bits whether a token is cached, evicted, or in a batch too large to cache", () =>
    eachHead(async (scoresOf, { file, kernels }) => {
      const sequences = Array.from({ length: 3 }, (_, number) => [10 + number, RUN / 2]);
      const expected = await scoresOf(await smallCache().open(file), sequences);
      const each = expected.length / sequences.length;
      // The second one's cache grows on the way.
      for (const network of [kernels, await simd.open(file)]) {
        for (const i of [0, 0, 1, 2, 0, 1]) {
          expect(largestGap(await scoresOf(network, [sequences[i]]), expected.subarray(i * each))).toBe(0);
        }
      }
    }));

  if (shape.task !== "lm") return;

  test("carrying the state token by token equals reading all at once", async () => {
    const { file, reference, kernels } = await opened;
    const { ids, lengths } = batchFor(file, [[0, 6]]);
    const slots = ids.length / 6;
    for (const network of [reference, kernels]) {
      const expected = await network.run({ ids, lengths, reads: Int32Array.of(5 * shape.directions) });
      const carry = new Float32Array(2 * shape.layers * TINY.hidden);
      let last = null;
      for (let token = 0; token < 6; token++) {
        const one = ids.slice(token * slots, (token + 1) * slots);
        last = await network.run({ ids: one, lengths: Int32Array.of(1), reads: Int32Array.of(0), carry });
      }
      expect(largestGap(last.language, expected.language)).toBeLessThan(1e-5);
    }
  });
});
