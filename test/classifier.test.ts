import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { onnxruntime } from "../shared/engines/onnxruntime.ts";
import { simd } from "../shared/engines/simd/index.ts";
import { loadModel } from "../shared/index.ts";
import { tinyData, tinyModel } from "./fixtures/tiny-models.ts";

const { bytes } = await tinyModel("classify");

describe.each([simd, onnxruntime])("on $name", async (engine) => {
  const model = await loadModel(bytes, { engine });

  test("it gives every label a probability, the likeliest first", async () => {
    const { label, score, labels, selected } = await model.predict("the hotel was superb");
    expect([label, selected, labels.length]).toEqual(["positive", undefined, 3]);
    expect(labels[0]).toEqual({ label, score });
    expect(labels.reduce((sum, one) => sum + one.score, 0)).toBeCloseTo(1, 3);
  });

  test("space around a text, and the rest of the batch, change nothing", async () => {
    const [clean, , spaced] = await model.predictMany(["good", "a dull film", "good\n"]);
    expect(spaced).toEqual(clean);
    expect(await model.predict("good")).toEqual(clean);
  });

  test("a blank text has no label", async () => {
    expect(await model.predict(" \n")).toEqual({ label: null, score: null, labels: [] });
  });

  test("the end of a long text counts as much as its start", async () => {
    const text = "a great film ".repeat(90) + "the meal was awful ".repeat(400);
    expect((await model.predict(text)).label).toBe("negative");
  });
});

test("texts with several labels train a model that selects several", async () => {
  const { data, dev } = tinyData("classify");
  for (const path of [data, dev]) {
    const rows = readFileSync(path, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const tagged = rows.map(({ text, label }) => ({
      text,
      label: /hotel|room/.test(text) ? [label, "a stay"] : [label],
    }));
    writeFileSync(path, tagged.map((row) => JSON.stringify(row)).join("\n"));
  }
  const model = await loadModel((await tinyModel("classify", { data: [data], dev: [dev] })).bytes);
  const [hotel, film] = await model.predictMany(["the hotel was awful today", "the film was awful today"]);
  expect([hotel.selected.toSorted(), film.selected]).toEqual([["a stay", "negative"], ["negative"]]);
});
