import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { offsetConverter } from "../shared/text/offsets.ts";
import { SCHEMES, spansToTags } from "../shared/text/schemes.ts";
import { commandsIn } from "../test/fixtures/commands.ts";
import { readData } from "../trainer/data/read.ts";
import { jsonl, marked, sentence } from "../trainer/data/testing.ts";
import { readTrainingData } from "../trainer/run/read-data.ts";
import { readRecipe } from "../trainer/settings/recipe.ts";
import { settingsSchema } from "../trainer/settings/schema.ts";
import * as check from "./commands/check.ts";
import * as convert from "./commands/convert.ts";
import * as evaluate from "./commands/evaluate.ts";
import * as init from "./commands/init.ts";
import * as predict from "./commands/predict.ts";
import * as split from "./commands/split.ts";

const COMMANDS = { check, convert, evaluate, init, predict, split };

/** Takes each `Anna` for a person, so that what the commands do with an answer can be told from the model's skill. */
function tag(input, { offsets = "utf16" } = {}) {
  const text = input.tokens?.join(" ") ?? input;
  const count = offsetConverter(text, offsets);
  const entities = Array.from(text.matchAll(/Anna/g), ({ index }) => ({
    text: "Anna",
    label: "PER",
    start: count(index),
    end: count(index + 4),
    score: 1,
  }));
  const spans = input.tokens?.flatMap((token, i) => (token === "Anna" ? { start: i, end: i + 1, label: "PER" } : []));
  return { entities, tags: spans && spansToTags(spans, input.tokens.length, "iob2") };
}

const model = {
  task: "ner",
  labels: ["PER"],
  predictMany: async (inputs, options) => inputs.map((input) => tag(input, options)),
};

vi.mock("../trainer/loading/open-model.ts", async (original) => ({
  ...(await original()),
  openModel: async () => model,
  openWithSources: async () => ({ model, paths: [], heavy: false }),
}));

const workspace = (files) => commandsIn(COMMANDS, files);

const csv = (rows) => `text,label,author\n${rows.map((row) => row.join(",")).join("\n")}\n`;
const reviews = (count) => Array.from({ length: count }, (_, i) => [sentence(i), ["good", "bad"][i % 2], `a${i % 20}`]);
const SPANS = jsonl(
  {
    text: "🎉 Anna Berg, Per went to Oslo",
    label: [
      [2, 11, "PER"],
      [13, 16, "PER"],
      [25, 29, "LOC"],
    ],
  },
  { text: "Anna left", label: [[0, 4, "PER"]] },
);

describe("check", () => {
  const files = {
    "twitter_training.csv": csv([...reviews(20), [sentence(0), "bad", "x"], ["Alone", "odd", "x"]]),
    "twitter_validation.csv": csv([
      [`${sentence(1).toUpperCase()}!`, "bad", "y"],
      [`${sentence(2)} too`, "good", "y"],
      ["New words", "new", "a3"],
    ]),
    "words.vec": "1 2\nnew 0.1 0.2\n",
  };

  test("reports each problem with its file and line, in whatever order the files come", async () => {
    const { out, error } = await workspace(files).run("check @/twitter_validation.csv @/twitter_training.csv");
    expect(error).toBeUndefined();
    expect(out).toMatch(/validation\.csv leaks from .*training\.csv: 2 of 3 texts .*1 copy, 1 near-duplicate/);
    expect(out).toMatch(/validation\.csv:3: .* is nearly .*training\.csv:4/);
    expect(out).toMatch(/training\.csv:22: .* "bad" here, and "good" at .*training\.csv:2\b/);
    expect(out).toMatch(/validation\.csv:4: "new" is not in/);
    expect(out).toMatch(/training\.csv:23: "odd" has only 1 example/);
    expect(out).toMatch(/ bad +11 +1\n/);
  });

  test("gives JSON, follows --group, measures coverage, and fails on warnings if strict", async () => {
    const line =
      "check @/twitter_training.csv --dev @/twitter_validation.csv --group author --vectors @/words.vec --json --strict";
    const { out, error } = await workspace(files).run(line);
    const { leaks, splits } = JSON.parse(out);
    expect(leaks).toMatchObject([{ copies: 1, nearDuplicates: 1, sameGroup: 1 }]);
    expect(splits[1].coverage.share).toBeCloseTo(1 / 23);
    expect(error).toMatch("SpanletError");
  });

  test("leaves out the file that a folder's parts were split from, as train does", async () => {
    const { run } = workspace({ "all.csv": csv(reviews(60)) });
    await run("split @/all.csv --out @");
    const { out, error } = await run("check @ --strict");
    expect(error).toBeUndefined();
    expect(out).toMatch(/texts +48 +6 +6\n.*all\.csv:1: the parts beside it hold its texts.*No problems found/s);
  });

  test("lists every error, keeps control characters from the terminal, and fails", async () => {
    const bad = jsonl({ text: "\u001b[2J", label: [[0, 99, "X"]] });
    const { out, error } = await workspace({ "a.jsonl": `${SPANS}{\n${bad}` }).run("check @/a.jsonl");
    expect(out).toMatch(/a\.jsonl:3: this is not valid JSON.*a\.jsonl:4: the span 0-99 is outside "\\x1b\[2J"/s);
    expect(error).toMatch("2 problems to fix");
  });
});

describe("check finds whatever train refuses", () => {
  const rows = (count, of) => jsonl(...Array.from({ length: count }, (_, i) => ({ text: sentence(i), ...of(i) })));
  const tagged = (label) => ({ label: [[0, 1, label]], text: `a ${label} b` });

  test.each([
    ["one class", { "a.jsonl": rows(20, () => ({ label: "good" })) }, 'only the class "good"'],
    ["no entities", { "a.jsonl": rows(20, () => ({ label: [] })) }, "marks no entities"],
    ["501 entity labels", { "a.jsonl": rows(501, (i) => tagged(`L${i}`)) }, "the limit is 500"],
    ["2,001 classes", { "a.jsonl": rows(4002, (i) => ({ label: `c${i >> 1}` })) }, "the limit is 2,000"],
    ["two tasks", { "a.jsonl": rows(9, () => tagged("X")), "b.csv": csv(reviews(20)) }, "not labelled with entities"],
    ["copies of one text", { "a.jsonl": rows(20, () => tagged("X")) }, "too few different texts"],
  ])("%s", async (_, files, message) => {
    const { run, folder } = workspace(files);
    await expect(readTrainingData({ data: [folder], dev: [], seed: 1 }, () => {})).rejects.toThrow(message);
    const { out } = await run("check @ --skip-invalid");
    expect(out).toMatch(message);
    expect(out).not.toMatch("No problems found");
  });

  test("but a file for each class, or a test set of one class, is fine", async () => {
    const one = (label, from) => rows(10, (i) => ({ label, text: sentence(from + i) }));
    const { run } = workspace({ "a.jsonl": one("good", 0), "b.jsonl": one("bad", 10), "c.jsonl": one("bad", 20) });
    expect((await run("check @/a.jsonl @/b.jsonl --test @/c.jsonl")).out).toMatch("No problems found");
    expect((await run("convert @/c.jsonl")).error).toBeUndefined();
  });
});

test.each(["convert @ --to conll", "convert @", "check @", "check @ --json", "split @ --out @/parts"])(
  "%s prints no control character from a label, a text or a file's name",
  async (line) => {
    const evil = "\u001b[2J\u009b2J\u0007";
    const rows = Array.from({ length: 12 }, (_, i) => ({
      text: `a ${evil} ${sentence(i)}`,
      label: [[0, 1, `X${evil}`]],
    }));
    const { out, log } = await workspace({ [`a${evil}.jsonl`]: jsonl(...rows, { text: evil }) }).run(line);
    expect(out).toMatch(/X\\(x|u00)1b/);
    expect((out + log).replace(/[\t\n]/g, "")).not.toMatch(/\p{Cc}/u);
  },
);

test("split keeps the texts that have none of the classes", async () => {
  const rows = Array.from({ length: 30 }, (_, i) => `${sentence(i)},${+(i % 3 === 0)},${+(i % 3 === 1)}\n`);
  const { run, folder } = workspace({ "a.csv": `text,late,dear\n${rows.join("")}` });
  await run("split @/a.csv --label-column late,dear --out @/parts");
  const { examples } = await readData([join(folder, "parts")], {});
  expect(examples.filter(({ labels }) => labels.length === 0)).toHaveLength(10);
});

describe("convert", () => {
  test("writes UTF-16 offsets for doccano, and says so for whoever reads them back", async () => {
    const { run, text } = workspace({ "a.jsonl": SPANS });
    await run("convert @/a.jsonl --offsets utf16 --out @/b.jsonl");
    expect(JSON.parse(text("b.jsonl").split("\n")[0]).label[0]).toEqual([3, 12, "PER"]);
    expect((await run("convert @/b.jsonl")).out).toBe(SPANS);
  });

  test("writes JSONL in code points", async () => {
    const { run } = workspace({ "a.jsonl": SPANS, "a.csv": csv([["Fine", "card lost", "x"]]) });
    expect((await run("convert @/a.jsonl --to jsonl")).out).toBe(SPANS);
    expect((await run("convert @/a.csv --to jsonl")).out).toBe('{"text":"Fine","label":"card lost"}\n');
    expect((await run("convert @/a.csv --to conll")).error).toMatch("CoNLL cannot hold");
  });

  test.each(SCHEMES)("writes %s that reads back", async (scheme) => {
    const { run, folder } = workspace({ "a.jsonl": SPANS });
    await run(`convert @/a.jsonl --scheme ${scheme} --out @/b.conll.gz`);
    expect(marked(await readData([join(folder, "b.conll.gz")], {}))).toEqual([
      "🎉 [Anna Berg PER] , [Per PER] went to [Oslo LOC]",
      "[Anna PER] left",
    ]);
  });

  test("writes a long text as a document of sentences, and says what IO loses", async () => {
    const text = `${"It rained. ".repeat(40)}Anna Per left.`;
    const { run } = workspace({
      "a.jsonl": jsonl({
        text,
        label: [
          [440, 444, "PER"],
          [445, 448, "PER"],
        ],
      }),
    });
    const { out, log } = await run("convert @/a.jsonl --to conll --scheme io");
    expect(out.trim().split("\n\n")).toHaveLength(42);
    expect(log).toMatch("IO joins 1 entity");
  });
});

test("split writes parts that pass the check, and keeps groups whole", async () => {
  const { run, text } = workspace({ "a.csv": csv(reviews(100)) });
  await run("split @/a.csv --out @/parts --group author");
  expect(["train", "dev", "test"].map((part) => text(`parts/${part}.jsonl`).trim().split("\n").length)).toEqual([
    80, 10, 10,
  ]);
  expect((await run("check @/parts --group group")).out).toMatch("No problems found");
  expect((await run("split @/a.csv --out @/parts")).error).toMatch("--force");
  expect((await run("split @/a.csv --out @/other --dev 0.5 --test 0.5")).error).toMatch("add up");
});

test("init writes a recipe that train accepts, with every setting explained", async () => {
  const { run, folder, text } = workspace({ "data/a.csv": csv(reviews(20)) });
  await run('init @/data/a.csv --out @/mine.toml --map-label good=say_"yes"');
  const settings = settingsSchema.parse(await readRecipe(join(folder, "mine.toml")));
  expect(settings).toMatchObject({
    task: "classify",
    data: [join(folder, "data/a.csv")],
    mapLabel: ['good=say_"yes"'],
  });
  expect(text("mine.toml")).toContain(`# ${settingsSchema.shape.epochs.description}\n# epochs = `);
  expect((await run("init @/data/a.csv --out @/mine.toml")).error).toMatch("--force");
});

test.each([
  "convert @/train.jsonl --out @/link",
  "split @/train.jsonl --out @ --force",
  "init @/train.jsonl --out @/train.jsonl --force",
  "evaluate model @ --report @/train.jsonl",
  "predict model @/link --out @/train.jsonl",
])("an input is never overwritten: %s", async (line) => {
  const { run, folder, text } = workspace({ "train.jsonl": SPANS });
  symlinkSync(join(folder, "train.jsonl"), join(folder, "link"));
  expect((await run(line)).error).toMatch("is one of the inputs");
  expect(text("train.jsonl")).toBe(SPANS);
});

test("evaluate scores a folder's test part, and names the labels that the model lacks", async () => {
  const { run, text } = workspace({ "d/train.jsonl": SPANS, "d/test.jsonl": SPANS });
  const { out, log } = await run("evaluate model @/d --json --report @/report.html");
  expect(JSON.parse(out)).toMatchObject({
    precision: 0.5,
    recall: 0.25,
    labels: { PER: { support: 3 } },
    tokenLevel: { precision: 1 },
  });
  expect(log).toMatch('never gives "LOC"');
  expect(text("report.html")).toContain("<mark>Oslo");
});

describe("predict", () => {
  const anna = (start) => ({ text: "Anna", label: "PER", start, end: start + 4, score: 1 });

  test("answers each line, blank ones too", async () => {
    const { run } = workspace({ "a.txt": "🎉🎉 Anna\r\n\r\nAnna." });
    const offsets = "codepoint";
    expect((await run("predict model @/a.txt")).out).toBe(
      jsonl({ offsets, entities: [anna(3)] }, { offsets, entities: [] }, { offsets, entities: [anna(0)] }),
    );
    expect((await run("predict model @/a.txt --offsets utf8")).out).toContain('"start":9');
    expect((await run("predict model @/a.txt --to conll")).out).toBe(
      "🎉\tO\n🎉\tO\nAnna\tB-PER\n\n\nAnna\tB-PER\n.\tO\n\n",
    );
  });

  test("answers each row of a table, labelled or not", async () => {
    const { out } = await workspace({ "a.csv": 'id,text,label\n1,"Hi\nAnna",\n2,,good\n' }).run(
      "predict model @/a.csv",
    );
    expect(
      out
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { line: 2, entities: [anna(3)] },
      { line: 4, text: "" },
    ]);
  });

  test("writes a geval challenge's out.tsv files, with a tag for each token", async () => {
    const { run, text, folder } = workspace({
      "train/in.tsv": "a b\n",
      "dev-0/in.tsv": "Hi </S> Anna left </S>\n\n",
      "test-A/in.tsv": "Anna\n",
    });
    await run("predict model @");
    expect([text("dev-0/out.tsv"), text("test-A/out.tsv")]).toEqual(["O O B-PER O O\n\n", "B-PER\n"]);
    expect(readdirSync(join(folder, "train"))).toEqual(["in.tsv"]);
  });

  test("writes BSNLP's .out files, but never over a key", async () => {
    const { run, text } = workspace({
      "t/raw/x/pl/1.txt": "pl-1\npl\n\n\nAnna i Anna",
      "t/annotated/x/pl/1.out": "pl-1\nAnna\tAnna\tPER\t1\n",
    });
    await run("predict model @/t --to bsnlp --out @/answers");
    expect(text("answers/x/pl/1.out")).toBe("pl-1\nAnna\tAnna\tPER\tPER-Anna\n");
    expect((await run("predict model @/t --out @/t/annotated --force")).error).toMatch("is one of the inputs");
    expect(JSON.parse((await run("evaluate model @/t --json")).out).bsnlp.strict.f1).toBe(1);
  });
});
