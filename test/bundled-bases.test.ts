import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { train } from "../trainer/index.ts";
import { openModelFile } from "../trainer/loading/open-model.ts";
import { tinyData } from "./fixtures/tiny-models.ts";

const { folder } = tinyData("lm");

async function trained(records, held, more = {}) {
  const [data, dev, out] = ["data.jsonl", "held.jsonl", "mine.onnx"].map((name) => join(folder, name));
  writeFileSync(data, records.map((record) => JSON.stringify(record)).join("\n"));
  writeFileSync(dev, held.map((record) => JSON.stringify(record)).join("\n"));
  const lines = [];
  const settings = { data: [data], dev: [dev], out, backend: "wasm", threads: 1, ...more };
  const { int8 } = await train(settings, { log: (line) => lines.push(line) });
  return { f1: int8.f1, log: lines.join("\n"), file: await openModelFile(out) };
}

const FRAMES = ["We talked about _ all night.", "I read a book on _ once.", "Do you like _ at all?"];

/** Every label stands in the same frames, so only knowledge of the words can tell them apart. */
const mentions = (words, frames = FRAMES) =>
  Object.entries(words).flatMap(([label, list]) =>
    list.split(", ").map((word, i) => {
      const frame = frames[i % frames.length];
      const start = frame.indexOf("_");
      return { text: frame.replace("_", word), label: [[start, start + word.length, label]] };
    }),
  );

const TAUGHT = mentions({
  PERSON: "Maria Lopez, James, Helen Clark, Ahmed, Peter Novak, Susan",
  PLACE: "Portugal, Chicago, New Zealand, Nairobi, Sweden, Buenos Aires",
  FOOD: "pasta, cheese, fried rice, apples, soup, chocolate cake",
});
const UNSEEN = mentions({
  PERSON: "Laura Meyer, Thomas, David Chen, Fatima",
  PLACE: "Hungary, Toronto, South Africa, Jakarta",
  FOOD: "noodles, bread, tomato salad, bananas",
});

const classes = (texts) => Object.entries(texts).flatMap(([label, list]) => list.map((text) => ({ text, label })));

test("English starts from base-en, and a tagger then finds names and things that it was never shown", async () => {
  const { f1, log, file } = await trained(TAUGHT, UNSEEN);
  expect(log).toContain("base: base-en, which knows");
  expect(f1).toBeGreaterThan(0.85);
  expect(file.bytes.length).toBeLessThan(8e6);
});

test("a classifier knows requests that share no telling word with its examples", async () => {
  const taught = classes({
    weather: ["will it rain today", "how cold is it outside", "what is the forecast"],
    money: ["what is my balance", "pay the gas bill", "how much did I spend"],
    music: ["play some jazz", "skip this song", "who is the singer"],
  });
  const unseen = classes({
    weather: ["any snow tomorrow", "sunny or cloudy", "a storm coming"],
    money: ["transfer fifty dollars", "open a savings account", "credit card fees"],
    music: ["put on a rock album", "louder guitar tunes", "a playlist of piano"],
  });
  const { f1, file } = await trained(taught, unseen);
  expect(f1).toBeGreaterThan(0.85);
  expect(file.manifest.encoder).toBeUndefined();
});

test("Spanish starts from base-multi, and a tagger then finds names that it was never shown", async () => {
  const frames = ["Ayer hablamos de _ durante la cena.", "Nunca había leído nada sobre _ hasta hoy."];
  const taught = { PERSON: "María López, Javier, Elena Ruiz, Pedro Navarro", PLACE: "Portugal, Sevilla, Chile, Roma" };
  const unseen = { PERSON: "Laura Méndez, Tomás, David Romero, Carmen", PLACE: "Hungría, Toronto, Valencia, Perú" };
  const { f1, log, file } = await trained(mentions(taught, frames), mentions(unseen, frames));
  expect(log).toContain("base: base-multi, which knows");
  expect(f1).toBeGreaterThan(0.85);
  expect(file.bytes.length).toBeLessThan(8e6);
});

const GEORGIAN = ["ბათუმი", "თელავი"].map((town) => ({ text: `${town} ლამაზი ქალაქია`, label: [[0, 6, "PLACE"]] }));

test.each([
  ["--from none", TAUGHT, { from: "none" }, "from the bundled ner-en"],
  ["a network of the user's own", TAUGHT, { hidden: 8 }, "base: none, since --hidden"],
  ["another script", GEORGIAN, {}, "base: none, since no bundled one knows"],
])("with %s, training starts from no base", async (_, records, more, line) => {
  const { log, file } = await trained(records, records, { epochs: 1, ...more });
  expect(log).toContain(line);
  expect(file.manifest.embedder.frozen).toBeUndefined();
  expect(file.manifest.about.licence).toBeUndefined();
});
