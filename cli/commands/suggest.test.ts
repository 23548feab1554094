import { parseXml } from "@rgrove/parse-xml";
import { expect, test, vi } from "vitest";
import { commandsIn } from "../../test/fixtures/commands.ts";
import { CUES, NAMES, scripted } from "../../test/fixtures/scripted-models.ts";
import { readData } from "../../trainer/data/read.ts";
import { jsonl, marked } from "../../trainer/data/testing.ts";
import * as suggest from "./suggest.ts";

const MODELS = {
  tagger: scripted({ names: { ...NAMES, Lily: ['<P&"R>', 0.5] } }),
  classifier: scripted({ cues: CUES }),
  both: scripted({ names: NAMES, cues: CUES }),
  writer: { task: "lm" },
};

vi.mock("../../trainer/loading/open-model.ts", () => ({ MODEL_HELP: "", openModel: async (name) => MODELS[name] }));

const POOL = [
  "fly Anna home",
  "Rose is here",
  "ROSE is here!",
  "",
  "Rose has left",
  "call Lily now",
  "🎉 fly Rose to Oslo by the first plane",
];
const workspace = () =>
  commandsIn({ suggest }, { "pool.txt": POOL.join("\n"), "done.jsonl": jsonl({ text: "rose is here.", label: [] }) });
const chosen = async (line) => JSON.parse((await workspace().run(`suggest ${line}`)).out).map(({ data }) => data.text);

test("picks what the model doubts, and a new doubt before one that it has picked already", async () => {
  expect(await chosen("tagger @/pool.txt --count 2")).toEqual(["Rose is here", "call Lily now"]);
  expect(await chosen("classifier @/pool.txt --count 1")).toEqual([expect.stringMatching(/^Rose/)]);
});

test("never picks a blank, a copy, or a text that is labelled", async () => {
  const texts = await chosen("tagger @/pool.txt --labelled @/done.jsonl");
  expect(texts.toSorted()).toEqual([POOL[0], ...POOL.slice(4)].sort());
  expect((await workspace().run("suggest tagger @/pool.txt --labelled @/pool.txt")).error).toMatch("labelled already");
});

test("Label Studio gets predictions, which cannot be mistaken for annotations", async () => {
  const { run, text, folder } = workspace();
  await run("suggest both @/pool.txt --out @/next.json --choices-name intent");
  const region = { from_name: "label", to_name: "text", type: "labels" };
  expect(JSON.parse(text("next.json")).find(({ meta }) => meta.line === 7).predictions).toMatchObject([
    {
      model_version: "both",
      result: [
        { ...region, value: { start: 6, end: 10, text: "Rose", labels: ["PER"] } },
        { ...region, value: { start: 14, end: 18, text: "Oslo", labels: ["LOC"] } },
        { from_name: "intent", to_name: "text", type: "choices", value: { choices: ["book"] } },
      ],
    },
  ]);
  const readBack = await readData([`${folder}/next.json`], {}).catch(() => ({ examples: [] }));
  expect(readBack.examples.filter(({ spans, labels }) => spans?.length || labels?.length)).toEqual([]);
});

test("the labelling interface lists the labels, whatever they hold", async () => {
  const { run, text } = workspace();
  await run("suggest tagger @/pool.txt --out @/next.json --interface @/view.xml");
  const [labels] = parseXml(text("view.xml")).root.children.filter(({ name }) => name === "Labels");
  expect(labels.children.flatMap(({ attributes }) => attributes?.value ?? [])).toEqual(["PER", "LOC", '<P&"R>']);
});

test.each(["tagger", "both"])(
  "doccano's lines from %s name the model, and read back as they were predicted",
  async (model) => {
    const { run, text, folder } = workspace();
    await run(`suggest ${model} @/pool.txt --out @/next.jsonl`);
    expect(text("next.jsonl")).toContain(`[[7,11,"PER"],[15,19,"LOC"]]`);
    expect(text("next.jsonl")).toContain(`"predicted_by":"${model}"`);
    expect(marked(await readData([`${folder}/next.jsonl`], {})).join()).toMatch(/🎉 fly \[Rose\W+PER.* to \[Oslo/);
  },
);

test.each([
  ["tagger @/pool.txt --out @/pool.txt --force", "is one of the inputs"],
  ["tagger @/pool.txt --labelled @/done.jsonl --out @/done.jsonl --force", "is one of the inputs"],
  ["tagger @/pool.txt --out @/done.jsonl", "--force"],
  ["tagger @/pool.txt --count 0", "--count cannot be 0"],
  ["writer @/pool.txt", "a tagger or a classifier"],
])("suggest %s is refused", async (line, message) => {
  expect((await workspace().run(`suggest ${line}`)).error).toContain(message);
});
