// Real models through the real `@huggingface/transformers`. They need a download, so `source .ci/transformers` turns them on.

import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderOf } from "../trainer/data/testing.ts";
import { openModel, train } from "../trainer/index.ts";
import { sentenceVectors } from "../trainer/pretraining/teacher.ts";
import { cachedSources } from "../trainer/transformers/hub.ts";
import { loadTransformer } from "../trainer/transformers/load.ts";
import { tinyData } from "./fixtures/tiny-models.ts";

const SAFETENSORS = "hf:sentence-transformers/all-MiniLM-L6-v2";
/** The same weights, as Hugging Face's exporter wrote them. */
const EXPORTED = "hf:Xenova/all-MiniLM-L6-v2";

const TEXTS = ["My card has not arrived.", "Café Müller in 東京 doesn't take e-mail 🎉"];

describe.skipIf(!process.env.SPANLET_REAL_TRANSFORMERS)("all-MiniLM-L6-v2", { timeout: 600_000 }, () => {
  async function vectorsOf(name) {
    const transformer = await loadTransformer(name, "AutoModel");
    return sentenceVectors(transformer, TEXTS.map(transformer.encode));
  }

  async function leastCosine(first, second) {
    const [these, those] = [await vectorsOf(first), await vectorsOf(second)];
    return Math.min(...these.map((row, text) => row.reduce((sum, value, i) => sum + value * those[text][i], 0)));
  }

  test("is the same from its safetensors as from Hugging Face's export, and close in int8", async () => {
    const folder = folderOf({});
    for (const file of ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"])
      copyFileSync(join(await cachedSources(SAFETENSORS), file), join(folder, file));
    expect(await leastCosine(folder, EXPORTED)).toBeGreaterThan(0.99999);
    expect(await leastCosine(`${folder}:q8`, EXPORTED)).toBeGreaterThan(0.97);
  });

  test.each(["all", 1])("with --fine-tune %s, it classifies words that its training data lacks", async (fineTune) => {
    const { data, dev, out } = tinyData("classify");
    await train({ data: [data], dev: [dev], out, transformer: SAFETENSORS, fineTune, epochs: 2 });
    const answers = await (await openModel(`${out}:q8`)).predictMany([
      "the concert was wonderful",
      "the concert was terrible",
    ]);
    expect(answers.map(({ label }) => label)).toEqual(["positive", "negative"]);
  });
});
