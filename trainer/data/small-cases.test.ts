import { expect, test } from "vitest";
import { located } from "./problems.ts";
import { readData } from "./read.ts";
import { counts, folderOf, jsonl, marked, readOne } from "./testing.ts";
import { conllLines, jsonLines } from "./write.ts";

// The usual faults of this field. Ranges are half-open.

const spansOf = (text, label, options) => readOne("a.jsonl", jsonl({ text, label }), options);
const tagged = (tags) =>
  readOne(
    "a.conll",
    tags
      .split(" ")
      .map((tag, i) => `${"abc"[i]} ${tag}\n`)
      .join(""),
  );
const ranges = ({ examples }) => examples[0].spans.map(({ start, end }) => [start, end]);
const right = { text: "Anna left", label: [[0, 4, "PER"]] };

test("a name that occurs twice is marked at both places", async () => {
  const folder = folderOf({
    "raw/t/en/1.txt": "1\nen\n\n\nParis loves Paris",
    "annotated/t/en/1.out": "1\nParis\tParis\tLOC\tGPE-Paris\n",
  });
  expect(ranges(await readData([folder], {}))).toEqual([
    [0, 5],
    [12, 17],
  ]);
});

test.each([
  ["codepoint", 3, 7],
  ["utf16", 5, 9],
  ["utf8", 9, 13],
])("offsets in %s after emoji", async (spanOffsets, start, end) => {
  const dataset = await spansOf("🎉🎉 Anna left", [[start, end, "PER"]], { spanOffsets });
  expect(ranges(dataset)).toEqual([[5, 9]]);
  expect(JSON.parse([...jsonLines(dataset.examples)][0]).label).toEqual([[3, 7, "PER"]]);
});

test("offsets in another unit are not read as code points", async () => {
  await expect(spansOf("🎉🎉 Anna left", [[5, 9, "PER"]])).rejects.toThrow("--span-offsets utf16");
});

test.each([
  ["Hi\r\nAnna", 4, 8, "Anna"],
  ["a\u200c Anna Berg", 3, 12, "Anna Berg"],
  [`${"It rained. ".repeat(1000)}Anna left.`, 11000, 11004, "Anna"],
])("offsets index the text as it was written: case %#", async (text, start, end, name) => {
  const dataset = await spansOf(text, [[start, end, "PER"]]);
  expect(dataset.examples[0].text.slice(...ranges(dataset)[0])).toBe(name);
  expect(counts(dataset)).toEqual({});
});

test("names in text with no spaces can be tagged", async () => {
  const dataset = await spansOf("田中さんと鈴木さん", [
    [0, 2, "PER"],
    [5, 7, "PER"],
  ]);
  expect(counts(dataset)).toEqual({});
  expect([...conllLines(dataset.examples, "iob2")].join("").match(/\t.*/g).join("")).toBe(
    "\tB-PER\tI-PER\tO\tO\tO\tB-PER\tI-PER\tO\tO",
  );
});

test("a line break after a text changes nothing", async () => {
  expect(marked(await readOne("a.csv", 'text,label\ngood,a\n"good\n",a\n'))).toEqual(["good => a", "good => a"]);
});

test("empty and blank texts are left out and counted", async () => {
  const dataset = await readOne("a.jsonl", jsonl({ text: "", label: [] }, { text: " \n", label: [] }, right));
  expect([marked(dataset), counts(dataset)]).toEqual([["[Anna PER] left"], { "no-text": 2 }]);
});

test("a span that cuts a word is shown, with the span that was meant", async () => {
  const cut = { text: "Visit Oslo now", label: [[6, 8, "LOC"]] };
  const message = /a\.jsonl:\d: the span 6-8 covers "Os".* 6-10/;
  await expect(readOne("a.jsonl", jsonl(cut))).rejects.toThrow(message);
  const [finding] = (await readOne("a.jsonl", jsonl(right, right, cut))).problems.findings;
  expect(located(finding.cases[0])).toMatch(message);
  expect(finding.cases[0].line).toBe(3);
});

test("ends that are all one short look inclusive", async () => {
  const file = jsonl({ text: "Visit Oslo now", label: [[6, 9, "LOC"]] }, { text: "Anna left", label: [[0, 3, "PER"]] });
  await expect(readOne("a.jsonl", file)).rejects.toThrow(/ends look inclusive.*--inclusive-ends/);
  expect(marked(await readOne("a.jsonl", file, { inclusiveEnds: true }))).toEqual([
    "Visit [Oslo LOC] now",
    "[Anna PER] left",
  ]);
});

test("a span with spaces at its ends is trimmed and counted", async () => {
  const dataset = await spansOf("Visit Oslo now", [[5, 11, "LOC"]]);
  expect([ranges(dataset), counts(dataset)]).toEqual([[[6, 10]], { trimmed: 1 }]);
});

test("of nested spans the longer is kept and the other counted", async () => {
  const dataset = await spansOf("Bank of Oslo", [
    [8, 12, "LOC"],
    [0, 12, "ORG"],
  ]);
  expect([marked(dataset), counts(dataset)]).toEqual([["[Bank of [Oslo LOC] ORG]"], {}]);
});

test.each([
  ["I-PER I-PER B-PER", "[a b PER] [c PER]"],
  ["B-PER L-PER U-LOC", "[a b PER] [c LOC]"],
  ["B-PER E-PER S-LOC", "[a b PER] [c LOC]"],
  ["NAME NAME O", "[a b NAME] c"],
])("the tags %s", async (tags, expected) => {
  const dataset = await tagged(tags);
  expect([marked(dataset), counts(dataset)]).toEqual([[expected], {}]);
});

test("a class with a space is returned as written", async () => {
  expect(marked(await readOne("a.csv", "text,label\nWhere is it,card lost\n"))).toEqual(["Where is it => card lost"]);
});
