import { expect, test } from "vitest";
import { readModelFile } from "../shared/file/model-file.ts";
import { train } from "../trainer/index.ts";
import { TINY, tinyData, tinyModel } from "./fixtures/tiny-models.ts";

const fromBase = { from: "base-en", vectors: undefined, hidden: undefined, embedding: undefined, epochs: 1 };
const encoderOf = async (task, settings) => readModelFile((await tinyModel(task, settings)).bytes).manifest.encoder;

test("--size sets the width of a base's encoder or of a new one, and a fast classifier has none", async () => {
  expect((await encoderOf("ner", { ...fromBase, size: "fast" })).hidden).toBe(32);
  expect((await encoderOf("ner", { hidden: undefined, epochs: 1, size: "fast" })).hidden).toBe(64);
  expect(await encoderOf("classify", { ...fromBase, size: "fast" })).toBeUndefined();
});

test("--size is refused beside what fixes the width", async () => {
  await expect(tinyModel("ner", { size: "accurate" })).rejects.toThrow("--size and --hidden");
  await expect(tinyModel("ner", { ...fromBase, from: "ner-en", size: "fast" })).rejects.toThrow("keeps its own size");
});

test.each([
  ["classify", "reads"],
  ["lm", "writes"],
])("a run (%s) can end with the model's size and speed", async (task, verb) => {
  const { dev, out } = tinyData(task);
  const settings = { data: [dev], dev: [dev], out, ...TINY, epochs: 1, maxDrop: 100 };
  const { speed } = await train(settings, { advise: true });
  expect(speed).toMatch(
    new RegExp(`^model: [\\d.]+ MB; on one core here it ${verb} [\\d,.]+ tokens/s, [\\d,.]+ ms for`),
  );
});
