// Holds one tagger on both engines inside workerd, and runs the jobs that `serving.ts` times from outside.

import { Hono } from "hono";
import type { Batch, Network } from "../../shared/engines/engine.ts";
import { onnxruntime } from "../../shared/engines/onnxruntime.ts";
import { simd } from "../../shared/engines/simd/index.ts";
import { featurizerOf, type ModelFile, readModelFile } from "../../shared/file/model-file.ts";
import { createModel } from "../../shared/load.ts";
import type { Tagger } from "../../shared/model.ts";
import { tokenize } from "../../shared/text/tokenizer.ts";
import { batchOf, type Tokenized } from "../../shared/windows.ts";

const PAGE = 2000;

let file: ModelFile;
const opened: Record<string, { network: Network; model: Tagger }> = {};
let texts: string[];
let pages: string[];
let singles: Batch[];
let groups: Batch[];

function batchesOf(sources: readonly Tokenized[], size: number): Batch[] {
  const windows = sources.map((source) => ({ source, from: 0, to: source.tokens.starts.length }));
  const count = Math.ceil(windows.length / size);
  return Array.from({ length: count }, (_, i) => batchOf(windows.slice(i * size, (i + 1) * size), featurizerOf(file)));
}

/** Each goes through all the text once. */
const JOBS = {
  async networkOne({ network }) {
    for (const batch of singles) await network.run(batch);
  },
  async networkMany({ network }) {
    for (const batch of groups) await network.run(batch);
  },
  async sentence({ model }) {
    for (const text of texts) await model.predict(text);
  },
  async page({ model }) {
    for (const text of pages) await model.predict(text);
  },
} satisfies Record<string, (engine: (typeof opened)[string]) => Promise<void>>;

export type Job = keyof typeof JOBS;

export default new Hono()
  .post("/model", async (c) => {
    file = readModelFile(await c.req.arrayBuffer());
    for (const engine of [simd, onnxruntime]) {
      const network = await engine.open(file);
      opened[engine.name] = { network, model: createModel(file, network) as Tagger };
    }
    return c.json({});
  })
  .post("/texts", async (c) => {
    texts = await c.req.json();
    pages = texts.join("\n\n").match(new RegExp(`.{1,${PAGE}}`, "gs")) ?? [];
    const sources = texts.map((text) => ({ text, tokens: tokenize(text) }));
    singles = batchesOf(sources, 1);
    // Like lengths go together, which spares onnxruntime most of its padding.
    groups = batchesOf(
      sources.toSorted((a, b) => a.tokens.starts.length - b.tokens.starts.length),
      32,
    );
    const tokens = singles.reduce((sum, { words }) => sum + words.length, 0);
    const calls = {
      networkOne: singles.length,
      networkMany: groups.length,
      sentence: texts.length,
      page: pages.length,
    };
    return c.json({ tokens, calls });
  })
  .post("/run/:engine/:job", async (c) => {
    await JOBS[c.req.param("job") as Job](opened[c.req.param("engine")]);
    return c.json({});
  })
  .post("/tags/:engine", async (c) => {
    const inputs = (await c.req.json<string[][]>()).map((tokens) => ({ tokens }));
    return c.json((await opened[c.req.param("engine")].model.predictMany(inputs)).flatMap(({ tags }) => tags));
  });
