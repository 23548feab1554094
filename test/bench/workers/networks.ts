// Holds one tagger's network on several engines inside workerd, for `rows/network.ts` to time from outside.

import { Hono } from "hono";
import { onnxruntime } from "../../../shared/engines/onnxruntime.ts";
import { simd } from "../../../shared/engines/simd/index.ts";
import { type ModelFile, readModelFile } from "../../../shared/file/model-file.ts";
import { runtimeOf } from "../../../shared/file/runtime.ts";
import { describeNetwork } from "../../../shared/file/spec.ts";
import type { Batch, Network } from "../../../shared/network/batch.ts";
import { tokenize } from "../../../shared/text/tokenizer.ts";
import bareLoop from "../build/bare-loop.wasm";

const loops = new WebAssembly.Instance(bareLoop).exports as Record<string, (turns: number, seed: number) => number>;

let file: ModelFile;
/** The kernels first. */
const networks: Network[] = [];
let batches: Batch[] = [];

/** Sequences are batched by length, which avoids most of onnxruntime's padding. */
function batchesOf(texts: readonly string[], size: number): Batch[] {
  const { featurizer } = runtimeOf(file, networks[0]);
  const windows = texts.map((text) => {
    const tokens = tokenize(text);
    return { source: { text, tokens }, from: 0, to: tokens.starts.length };
  });
  if (size > 1) windows.sort((a, b) => a.to - b.to);
  return Array.from({ length: windows.length / size }, (_, i) =>
    featurizer.batchOf(windows.slice(i * size, (i + 1) * size)),
  );
}

async function bestTags(network: Network): Promise<number[]> {
  const tags: number[] = [];
  for (const batch of batches) {
    const [scores] = Object.values(await network.run(batch));
    const width = scores.length / batch.lengths.reduce((sum, length) => sum + length);
    for (let at = 0; at < scores.length; at += width) {
      const own = scores.subarray(at, at + width);
      tags.push(own.indexOf(Math.max(...own)));
    }
  }
  return tags;
}

export default new Hono()
  .post("/open", async (c) => {
    const bytes = new Uint8Array(await c.req.arrayBuffer());
    file ??= readModelFile(bytes);
    networks.push(await (networks.length === 0 ? simd.open(file) : onnxruntime.open({ ...file, bytes })));
    return c.json({});
  })
  .post("/batches/:size", async (c) => {
    batches = batchesOf(await c.req.json(), Number(c.req.param("size")));
    return c.json({});
  })
  // Each token gets random features, so no engine has seen it before.
  .post("/scramble", (c) => {
    const { slots, bags } = describeNetwork(file).embedder;
    const [{ table, offset }] = bags;
    const isChanged = (slot: number): boolean => slot === offset || slot === offset + 1;
    for (const { ids } of batches)
      ids.set(ids.map((id, i) => (isChanged(i % slots) ? table.shape[0] * Math.random() : id)));
    return c.json({});
  })
  .post("/run/:network", async (c) => {
    for (const batch of batches) await networks[Number(c.req.param("network"))].run(batch);
    return c.json({});
  })
  .post("/tags/:network", async (c) => c.json(await bestTags(networks[Number(c.req.param("network"))])))
  .post("/loop/:name/:turns", (c) => c.json(loops[c.req.param("name")](Number(c.req.param("turns")), 12345)));
