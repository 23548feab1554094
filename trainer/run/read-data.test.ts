import { join } from "node:path";
import { expect, test } from "vitest";
import { folderOf, jsonl, sentence } from "../data/testing.ts";
import { readTrainingData } from "./read-data.ts";

const numbers = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);
const classes = (from, to) =>
  jsonl(...numbers(from, to).map((i) => ({ text: sentence(i), label: ["good", "bad"][i % 2] })));

async function load(files, { data = [""], dev = [], ...options } = {}) {
  const folder = folderOf(files);
  const lines = [];
  const inside = (paths) => paths.map((path) => join(folder, path));
  const result = await readTrainingData({ data: inside(data), dev: inside(dev), seed: 1, ...options }, (line) =>
    lines.push(line),
  );
  return { ...result, sizes: [result.train.length, result.dev.length], log: lines.join("\n") };
}

test("ten examples are split, and their labels tell the task", async () => {
  const conll = numbers(0, 10)
    .map((i) => `n${i} B-X\n\n`)
    .join("");
  const text = numbers(0, 10)
    .map((i) => `${sentence(i)}\n`)
    .join("");
  expect(await load({ "a.jsonl": classes(0, 10) })).toMatchObject({ task: "classify", sizes: [8, 2] });
  expect(await load({ "a.conll": conll })).toMatchObject({ task: "ner", sizes: [8, 2] });
  expect(await load({ "a.txt": text })).toMatchObject({ task: "lm", sizes: [8, 2] });
});

test("a folder's dev part is used without its leaks, and its test part is not read", async () => {
  const { sizes, log } = await load({
    "train.jsonl": classes(0, 50),
    "valid.jsonl": classes(49, 60),
    "test.jsonl": "not even JSON",
  });
  expect(sizes).toEqual([50, 10]);
  expect(log).toMatch("(1 text) leaks");
});

test("a folder's dev part that mostly leaks gives way to a split", async () => {
  expect((await load({ "train.jsonl": classes(0, 50), "dev.jsonl": classes(45, 52) })).sizes).toEqual([40, 10]);
});

test("dev data that the user names is used whole, with a warning if it leaks", async () => {
  const { sizes, log } = await load(
    { "a.jsonl": classes(0, 50), "b.jsonl": classes(45, 52) },
    { data: ["a.jsonl"], dev: ["b.jsonl"] },
  );
  expect(sizes).toEqual([50, 7]);
  expect(log).toMatch("dev leaks from train: 5 of 7");
});

test.each([
  ["Take 5mg now", [5, 6], false],
  ["Write to <b>Ida</b> now", [12, 15], false],
  ["Take Aspirin now", [5, 8], true],
  ["Write to <b>Ida</b> now", [9, 19], true],
  ["Write to <b>Ida</b> now", [9, 12], true],
])("in %j, the span %j is kept as written, and counted if no model can give it: %s", async (text, range, counted) => {
  const others = numbers(0, 20).map((i) => ({ text: `Bo ${sentence(i)}`, label: [[0, 2, "X"]] }));
  const files = { "a.jsonl": jsonl({ text, label: [[...range, "X"]] }, ...others), "b.jsonl": jsonl(others[0]) };
  const { train, log } = await load(files, { data: ["a.jsonl"], dev: ["b.jsonl"] });
  expect(train[0].spans).toEqual([{ start: range[0], end: range[1], label: "X" }]);
  expect(log.includes("spans that do not begin and end with a token: 1")).toBe(counted);
});

test("the file that a folder's parts were split from is left out, but more data beside them is not", async () => {
  const parts = { "train.jsonl": classes(0, 30), "dev.jsonl": classes(30, 35), "test.jsonl": classes(35, 40) };
  const { sizes, log } = await load({ ...parts, "all.jsonl": classes(0, 40), "more.jsonl": classes(40, 50) });
  expect(sizes).toEqual([40, 5]);
  expect(log).toContain("all.jsonl is left out");
});

test("the folder of an earlier run is not data", async () => {
  expect((await load({ "a.jsonl": classes(0, 10), "mine.run/teacher-1.jsonl": "{" })).sizes).toEqual([8, 2]);
});

test("data that does not suit the task is refused", async () => {
  await expect(load({ "a.jsonl": classes(0, 10) }, { task: "ner" })).rejects.toThrow(
    "a.jsonl:1: this text is not labelled with entities",
  );
  await expect(load({ "a.jsonl": classes(0, 10) }, { mapLabel: ["bad="] })).rejects.toThrow('only the class "good"');
  await expect(load({ "a.conll": "a O\n\nb O\n" })).rejects.toThrow("marks no entities");
});

test.each([
  ["both", ["a", "b"], true, "one model learns both"],
  ["one class", ["a", "a"], false, "only the entities are learned, since there is only one class"],
])("a tagger keeps its data's classes only if it can learn them: %s", async (_, classes, kept, message) => {
  const records = classes.map((intent, i) => ({ text: sentence(i), intent, entities: [[0, 4, "X"]] }));
  const data = [join(folderOf({ "a.jsonl": jsonl(...records) }), "a.jsonl")];
  const lines = [];
  const { train } = await readTrainingData({ data, dev: data, seed: 1 }, (line) => lines.push(line));
  expect(train.map(({ labels }) => labels !== undefined)).toEqual([kept, kept]);
  expect(lines.join("\n")).toContain(message);
});
