import { expect, test } from "vitest";
import { onnxruntime } from "../shared/engines/onnxruntime.ts";
import { loadModel } from "../shared/load.ts";
import { tinyModelOf } from "./fixtures/tiny-models.ts";

const CITIES = ["Oslo", "Paris", "New York", "Lima", "Rome", "Kyoto", "Cape Town", "Bergen"];
const SONGS = ["Yesterday", "Blue Moon", "Hello", "Imagine", "Let It Be", "Africa", "Jolene", "Hurt"];
const TEMPLATES = [
  ["weather", "city", CITIES, ["is it raining in", "what is the weather in", "how cold is", "will it snow in"]],
  ["music", "song", SONGS, ["play", "please put on", "let me hear", "start the song"]],
];

const records = TEMPLATES.flatMap(([intent, slot, values, openings]) =>
  openings.flatMap((opening) =>
    values.map((value) => ({ text: `${opening} ${value}`, intent, slot, start: opening.length + 1 })),
  ),
).map(({ text, intent, slot, start }) => ({ text, intent, entities: [[start, text.length, slot]] }));

const trained = await tinyModelOf(records, { epochs: 20 });
const model = await loadModel(trained.bytes);

const summary = ({ label, entities }) => [label, ...entities.map((one) => `${one.text}: ${one.label}`)];

test("data with spans and classes gives one model with both, on either engine", async () => {
  expect(model).toMatchObject({ task: "ner", labels: ["city", "song"], classes: ["music", "weather"] });
  expect(trained.result.int8).toMatchObject({ f1: 1, accuracy: 1, exactMatch: 1 });
  for (const one of [model, await loadModel(trained.bytes, { engine: onnxruntime })]) {
    const answers = await one.predictMany(["play Jolene", " ", { tokens: ["how", "cold", "is", "Lima"] }]);
    expect(answers.map(summary)).toEqual([["music", "Jolene: song"], [null], ["weather", "Lima: city"]]);
  }
});

test("the intent settles a slot that the words alone would get wrong", async () => {
  expect(summary(await model.predict("please put on Paris"))).toEqual(["music", "Paris: song"]);
});

test("a text of many windows has one class, and the same answer in any batch", async () => {
  const long = "is it raining in Oslo\n".repeat(200);
  const alone = await model.predict(long);
  expect(alone.label).toBe("weather");
  expect(await model.predictMany(["play Hurt", long])).toEqual([await model.predict("play Hurt"), alone]);
});

test.each([
  ["ner", { task: "ner", classes: undefined }],
  ["classify", { task: "classify", classes: undefined }],
])("--task %s picks one head", async (task, expected) => {
  const { task: served, classes } = await loadModel((await tinyModelOf(records, { task, epochs: 1 })).bytes);
  expect({ task: served, classes }).toEqual(expected);
});

test.each([undefined, "classify"])("abstaining refuses unfamiliar text and few others (task: %s)", async (task) => {
  const one = task ? await loadModel((await tinyModelOf(records, { task })).bytes) : model;
  const strange = "quarterly revenue exceeded forecasts";
  const guess = await one.predict(strange);
  expect(guess.label).not.toBeNull();
  expect(await one.predict(strange, { abstain: true })).toEqual({ ...guess, label: null, score: null });
  const answers = await one.predictMany(
    records.map(({ text }) => text),
    { abstain: true },
  );
  expect(answers.filter(({ label }) => label === null).length).toBeLessThanOrEqual(2);
});

test("a classifier's minScore refuses what scores less, and a model with no classes cannot abstain", async () => {
  const classifier = await loadModel((await tinyModelOf(records, { task: "classify", epochs: 1 })).bytes);
  const { label, score } = await classifier.predict("so");
  expect((await classifier.predict("so", { minScore: score })).label).toBe(label);
  expect((await classifier.predict("so", { minScore: score + 1e-6 })).label).toBeNull();
  await expect(classifier.predict("so", { minScore: 90 })).rejects.toThrow("from 0 to 1");
  const tagger = await loadModel((await tinyModelOf(records, { task: "ner", epochs: 1 })).bytes);
  await expect(tagger.predict("so", { abstain: true })).rejects.toThrow("cannot abstain");
});
