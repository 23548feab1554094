import { expect, test } from "vitest";
import { onnxruntime } from "../shared/engines/onnxruntime.ts";
import { loadModel } from "../shared/load.ts";
import { marked } from "../trainer/data/testing.ts";
import { tinyModelOf } from "./fixtures/tiny-models.ts";

const CITIES = ["Oslo", "Paris", "New York", "Lima", "Rome", "Kyoto", "Cape Town", "Bergen"];
const TEMPLATES = [
  "She left [@ LOC] today .",
  "The [Bank of [@ LOC] ORG] closed .",
  "We met the [head of [[@ LOC] Museum ORG] JOB] there .",
  "Ask [Acme Corp ORG] about [@ LOC] .",
];
const SENTENCES = TEMPLATES.flatMap((template) => CITIES.map((city) => template.replace("@", city)));

function recordOf(sentence) {
  const [entities, open] = [[], []];
  let text = "";
  for (const [piece, label] of sentence.matchAll(/ ([A-Z]+)\]|./g)) {
    if (piece === "[") open.push(text.length);
    else if (label) entities.push([open.pop(), text.length, label]);
    else text += piece;
  }
  return { text, entities };
}

const records = SENTENCES.map(recordOf);
const shown = async (model, text) => marked({ examples: [{ text, spans: (await model.predict(text)).entities }] })[0];

const trained = await tinyModelOf(records, { epochs: 25 });
const model = await loadModel(trained.bytes);

test("entities are found at every depth that the data has, on either engine", async () => {
  expect(model).toMatchObject({ nested: true, labels: ["JOB", "LOC", "ORG"] });
  for (const one of [model, await loadModel(trained.bytes, { engine: onnxruntime })]) {
    expect(await Promise.all(records.map(({ text }) => shown(one, text)))).toEqual(SENTENCES);
  }
});

test("given tokens get a row of tags for each depth", async () => {
  const [deep, flat] = await model.predictMany(
    ["We met the head of Oslo Museum there .", "She left Oslo today ."].map((text) => ({ tokens: text.split(" ") })),
  );
  expect([deep.tags, ...deep.innerTags].map((tags) => tags.slice(3, 7).join(" "))).toEqual([
    "B-JOB I-JOB I-JOB I-JOB",
    "O O B-ORG I-ORG",
    "O O B-LOC O",
  ]);
  expect(flat.innerTags).toEqual([]);
});

test("each inner entity of a long text is found once, wherever the windows are cut", async () => {
  const sentence = "The [Bank of [Oslo LOC] ORG] closed . ";
  expect(await shown(model, recordOf(sentence.repeat(150)).text)).toBe(sentence.repeat(150));
});

test("--no-nested keeps the outermost, and --from keeps the inner layers' weights", async () => {
  const flat = await loadModel((await tinyModelOf(records, { nested: false, epochs: 12 })).bytes);
  expect(flat.nested).toBeUndefined();
  expect(await shown(flat, "The Bank of Oslo closed .")).toBe("The [Bank of Oslo ORG] closed .");
  const from = { from: trained.path, vectors: undefined, epochs: 1, learningRate: 1e-6 };
  expect((await tinyModelOf(records, from)).result.int8.f1).toBe(1);
});
