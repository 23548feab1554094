// Models that were trained from one base hold its tables byte for byte, and a worker keeps one copy of those.

import { copyFileSync, mkdtempSync, readdirSync, readFileSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { checkModels } from "../../cli/deploy/check-models.ts";
import { fitOf } from "../../cli/deploy/fit.ts";
import { loadModel } from "../../shared/index.ts";
import { tinyModel } from "../fixtures/tiny-models.ts";
import { bundleWorker, startWorker } from "./workerd.ts";

const MB = 2 ** 20;
const folder = mkdtempSync(join(tmpdir(), "spanlet-"));
const names = Array.from({ length: 10 }, (_, seed) => `model-${seed}`);
const baseDefaults = { from: "base-en", vectors: undefined, hidden: undefined, embedding: undefined, epochs: 1 };
for (const [seed, name] of names.entries()) {
  const { path } = await tinyModel(seed < 8 ? "ner" : "classify", { ...baseDefaults, seed, maxDrop: 100 });
  copyFileSync(path, join(folder, `${name}.onnx`));
}

test("ten models from one base leave room for the largest body, even with both heads each", async () => {
  const trips = [join(import.meta.dirname, "../../examples/trips.jsonl")];
  const { path } = await tinyModel("ner", { ...baseDefaults, task: undefined, data: trips, dev: trips, maxDrop: 100 });
  const copies = mkdtempSync(join(tmpdir(), "spanlet-"));
  for (const name of names) copyFileSync(path, join(copies, `${name}.onnx`));
  const models = await checkModels(copies, []);
  expect([models[0].summary.classes, (await fitOf(models)).defaults]).toEqual([expect.any(Array), {}]);
});

test("they make a bundle of at most 15 MB, in which each answers as its own file does", async () => {
  const bundle = await bundleWorker({ models: folder });
  const uploaded = readdirSync(bundle).filter((file) => /\.(js|wasm|bin)$/.test(file));
  expect(uploaded.reduce((sum, file) => sum + statSync(join(bundle, file)).size, 0)).toBeLessThan(15 * MB);

  const worker = await startWorker(bundle, { vars: { PUBLIC: "true" } });
  onTestFinished(worker.stop);
  const text = "Anna Berg met Omar in Oslo, and the film was great.";
  const replies = new Set();
  for (const name of names) {
    const sent = await fetch(`${worker.url}/v1/models/${name}`, { method: "POST", body: JSON.stringify({ text }) });
    const own = await (await loadModel(readFileSync(join(folder, `${name}.onnx`)))).predict(text);
    expect(await sent.json()).toMatchObject(own);
    replies.add(JSON.stringify(own));
  }
  expect(replies.size).toBeGreaterThan(2);
});
