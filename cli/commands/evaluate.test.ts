import { afterEach, describe, expect, test, vi } from "vitest";
import { commandsIn } from "../../test/fixtures/commands.ts";
import { CUES, NAMES, REQUESTS, scripted } from "../../test/fixtures/scripted-models.ts";
import { jsonl } from "../../trainer/data/testing.ts";
import * as evaluate from "./evaluate.ts";

const MODELS = {
  tagger: scripted({ names: NAMES }),
  older: scripted({ names: { Anna: ["PER", 1], Rome: ["LOC", 1], Acme: ["ORG", 1] } }),
  classifier: scripted({ cues: CUES }),
  wider: scripted({ cues: { ...CUES, eggs: ["shop", 1] } }),
  both: scripted({ names: NAMES, cues: CUES }),
  writer: { task: "lm", perplexity: async () => ({ perplexity: 120, tokens: 9, unknown: 0 }) },
};

vi.mock("../../trainer/loading/open-model.ts", () => ({ MODEL_HELP: "", openModel: async (name) => MODELS[name] }));

const intents = REQUESTS.map(({ text, intent }) => ({ text, label: intent }));
const FILES = {
  "requests.jsonl": jsonl(...REQUESTS),
  "intents.jsonl": jsonl(
    ...intents,
    { text: "eggs and milk", label: "shop" },
    { text: "a fly swatter", label: "shop" },
  ),
};
const run = (line) => commandsIn({ evaluate }, FILES).run(line);
const json = async (line) => {
  const { out, error } = await run(`evaluate ${line} --json`);
  return error ?? JSON.parse(out);
};
const near = (value) => expect.closeTo(value, 4);

afterEach(() => {
  process.exitCode = undefined;
});

test("a tagger's scores come with intervals, thresholds and what redaction leaves", async () => {
  const scores = await json("tagger @/requests.jsonl");
  expect(scores).toMatchObject({ f1: near(0.8), redaction: { visible: 0.2, labels: { LOC: { visible: 0.5 } } } });
  expect(scores.intervals.f1.low).toBeLessThan(0.6);
  expect(scores.thresholds).toContainEqual({
    threshold: 0.5,
    precision: 1,
    recall: 0.8,
    f1: near(8 / 9),
    coverage: 0.8,
  });
  const { out } = await run("evaluate tagger @/requests.jsonl");
  expect(out).toMatch(/^F1 +80\.00 +\d+\.\d\d to 100\.00$/m);
  expect(out).toMatch(/\nF1 80.00 {3}Precision 80.00 {3}Recall 80.00 {3}Token F1 80.00\n$/);
});

test("an answer with both heads is wholly right only if its class and all its entities are", async () => {
  const scores = await json("both @/requests.jsonl");
  expect(scores).toMatchObject({
    f1: near(0.8),
    accuracy: 0.75,
    exactMatch: 0.5,
    classes: { labels: { phone: { recall: 0.5 } } },
  });
  expect(scores.classes.thresholds).toContainEqual(
    expect.objectContaining({ threshold: 0.6, precision: 1, coverage: 0.75 }),
  );
  expect((await run("evaluate both @/requests.jsonl")).out).toContain("Wholly right 50.00");
});

test("with --abstain, a text whose class the model lacks is right if it is refused", async () => {
  for (const model of ["classifier", "both"]) {
    const scores = await json(`${model} @/intents.jsonl --abstain`);
    expect(scores).toMatchObject({ accuracy: 0.75, refused: 0.25, outOfScopeRecall: 0.5, warnings: [] });
    expect(scores.thresholds.at(-1)).toMatchObject({ coverage: 0, outOfScopeRecall: 1 });
  }
  expect((await run("evaluate classifier @/intents.jsonl")).log).toMatch(/never gives "shop".*add --abstain/);
});

describe("--baseline", () => {
  test("lists the texts that got better and worse, and the labels that are gone", async () => {
    const { baseline } = await json("tagger @/requests.jsonl --baseline older");
    expect(baseline).toMatchObject({
      precision: { before: 1, after: 0.8, change: near(-0.2), p: 0.75 },
      better: [{ line: 1, before: [{ text: "Anna" }], after: [{ text: "Anna" }, { text: "Oslo", label: "LOC" }] }],
      worse: [{ line: 2 }, { line: 4 }],
      labels: { PER: { before: 1, after: near(6 / 7) } },
      goneLabels: ["ORG"],
    });
    const { out } = await run("evaluate tagger @/requests.jsonl --baseline older");
    expect(out).toMatch(/may be chance.*2 texts got worse:.*"fly to Rome".*Gone: the baseline gives "ORG"/s);
  });

  test.each([
    ["both", "tagger", "precision"],
    ["tagger", "both", "precision"],
    ["both", "classifier", "accuracy"],
    ["classifier", "both", "accuracy"],
  ])("compares %s and %s on the head that they share", async (model, other, score) => {
    const { baseline } = await json(`${model} @/requests.jsonl --baseline ${other}`);
    expect(baseline).toMatchObject({ [score]: { change: 0, p: 1 }, better: [], worse: [] });
    expect(baseline).not.toHaveProperty("exactMatch");
  });

  test("losing a class does not pass for abstaining well", async () => {
    const scores = await json("classifier @/intents.jsonl --abstain --baseline wider");
    expect(scores).toMatchObject({ accuracy: 0.5, baseline: { goneLabels: ["shop"], worse: [{ line: 5 }] } });
  });

  test.each(["tagger --baseline classifier", "tagger --baseline writer", "writer --baseline writer"])(
    "refuses %s",
    async (line) => {
      expect(await json(`${line} @/requests.jsonl`)).toMatch(/^SpanletError: .*(one kind|by itself)/);
    },
  );
});

describe("--require", () => {
  test.each([
    ["tagger --require f1=0.8", undefined],
    ["tagger --require f1=0.81", 1],
    ["tagger --require f1=0.8,labels.LOC.recall=0.6", 1],
    ["tagger --require labels.PER.recall=1 --require recall<=0.9", undefined],
    ["tagger --require intervals.f1.low=0.8", 1],
    ["tagger --require redaction.visible=0.1", 1],
    ["tagger --require redaction.visible=0.3", undefined],
    ["tagger --baseline older --require baseline.precision.change=-0.1", 1],
    ["writer --require perplexity=100", 1],
    ["writer --require perplexity=150", undefined],
  ])("%s exits with %s", async (line, exitCode) => {
    const { requirements } = await json(`${line} @/requests.jsonl`);
    expect([process.exitCode, requirements.every(({ met }) => met)]).toEqual([exitCode, !exitCode]);
  });

  test.each([
    ["f1=85", 'should be "f1=0.85"'],
    ["f1", "as in f1=0.85"],
    ["f1=0,85", "as in f1=0.85"],
    ["f1>0.8", "as in f1=0.85"],
    ["accuracy=0.5", "Use f1, precision, recall,"],
    ["labels.ORG.f1=0.5", "not among this model's scores"],
  ])("%s is a mistake, and no gate", async (requirement, message) => {
    expect(await json(`tagger @/requests.jsonl --require ${requirement}`)).toContain(message);
  });
});
