import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import ort from "onnxruntime-web";
import { describe, expect, test, vi } from "vitest";
import { writeProject } from "../cli/deploy/project.ts";
import { readModelFile } from "../shared/file/model-file.ts";
import { loadModel } from "../shared/index.ts";
import { readText } from "../shared/text/read.ts";
import { startWasm } from "../trainer/backends/wasm/index.ts";
import { jsonl } from "../trainer/data/testing.ts";
import { openTunable } from "../trainer/fine-tuning/tunable.ts";
import { distill, openModel, readExamples, train } from "../trainer/index.ts";
import { openTeacher } from "../trainer/pretraining/teacher.ts";
import { DataParallel } from "../trainer/run/parallel/data-parallel.ts";
import { prepare } from "../trainer/run/prepare.ts";
import { trainQuietly } from "../trainer/run/supervise.ts";
import { settingsSchema } from "../trainer/settings/schema.ts";
import { rowsOfBert } from "../trainer/transformers/context.ts";
import { loadBert } from "../trainer/transformers/pretrained.ts";
import { tinyBert } from "./fixtures/tiny-bert.ts";
import { TINY, tinyData } from "./fixtures/tiny-models.ts";
import { sessions } from "./fixtures/wasm-transformers.ts";

vi.mock("../trainer/transformers/library.ts", () => import("./fixtures/wasm-transformers.ts"));

function settingsFor(task, more = {}) {
  const { data, dev, out } = tinyData(task);
  const schedule = { epochs: 6, batchSize: 8, learningRate: 0.01, backend: "wasm", threads: 1 };
  return { data: [data], dev: [dev], out, transformer: tinyBert().folder, fineTune: "all", ...schedule, ...more };
}

async function tuned(task, more = {}, options = {}) {
  const [settings, lines] = [settingsFor(task, more), []];
  const result = await train(settings, { log: (line) => lines.push(line), ...options });
  return { ...settings, settings, result, log: lines.join("\n") };
}

const namesIn = async (model, text) =>
  (await model.predict(text)).entities.map(({ text, label }) => `${label} ${text}`);

/** The tensors that training changed, by layer. */
async function changedIn({ transformer, out }) {
  const [before, after] = [await loadBert(transformer), await loadBert(out)];
  const changed = Object.keys(before.tensors).filter(
    (name) => Buffer.compare(before.tensors[name].bytes, after.tensors[name].bytes) !== 0,
  );
  return [...new Set(changed.map((name) => name.split(".")[1]))];
}

const tagger = await tuned("ner");
const changed = await changedIn(tagger);
rmSync(tagger.transformer, { recursive: true });

describe("a fine-tuned tagger", () => {
  test("says what it will take, and trains every layer", () => {
    expect(tagger.log).toMatch(/all 2 layers.*\nexpect about \d+.*, [\d.]+ GB of memory[\s\S]*\nepoch 1/);
    expect(tagger.result.int8.f1).toBeGreaterThan(0.95);
    expect(changed).toEqual(["words", "positions", "norm", "0", "1"]);
  });

  test.each(["", ":q8"])("needs nothing but its file, as FILE%s", async (precision) => {
    const model = await openModel(tagger.out + precision);
    expect(await namesIn(model, "Anna Berg works for Globex in Oslo.")).toEqual([
      "PER Anna Berg",
      "ORG Globex",
      "LOC Oslo",
    ]);
  });

  test("has a standard graph, which gives the encoder's states", async () => {
    const session = await ort.InferenceSession.create(readFileSync(tagger.out), { logSeverityLevel: 3 });
    const row = (...values) => new ort.Tensor(BigInt64Array.from(values, BigInt), [1, 3]);
    const outputs = await session.run({ input_ids: row(2, 5, 3), attention_mask: row(1, 1, 1) });
    expect(outputs.last_hidden_state.dims).toEqual([1, 3, 16]);
  });

  test("is refused outside Node", () =>
    expect(loadModel(readFileSync(tagger.out))).rejects.toThrow("runs only in Node"));

  test("is refused by a worker's project", () =>
    expect(writeProject(tinyData("ner").folder, [tagger.out])).rejects.toThrow("spanlet distill"));

  test("names the folder that it began as, but not where that lay", () =>
    expect(readModelFile(readFileSync(tagger.out)).manifest.embedder.transformer.name).toBe(
      basename(tagger.transformer),
    ));

  test("is a frozen encoder for another model, until it is replaced", async () => {
    const transformer = join(tinyData("ner").folder, "teacher.onnx");
    copyFileSync(tagger.out, transformer);
    const { out } = await tuned("ner", { ...TINY, transformer, fineTune: undefined });
    expect(await namesIn(await openModel(out), "Maria lives in Lima.")).toEqual(["PER Maria", "LOC Lima"]);
    await tuned("classify", { out: transformer, epochs: 1 });
    await expect(openModel(out)).rejects.toThrow("teacher.onnx, which has changed");
  });

  test("teaches a model for the edge", async () => {
    const { data, dev, out } = tinyData("ner");
    await distill({ teacher: `${tagger.out}:q8`, data: [data], dev: [dev], out, ...TINY });
    expect(await namesIn(await loadModel(readFileSync(out)), "Maria lives in Lima.")).toEqual([
      "PER Maria",
      "LOC Lima",
    ]);
  });

  test("gives its states to teach a base", async () => {
    const { rows } = await (await openTeacher(tagger.out, "token", "--teacher")).ask(["Anna left"]);
    expect(rows.map(({ length }) => length)).toEqual([16, 16]);
  });

  test("can be trained further, heads and all", async () => {
    const more = { from: tagger.out, transformer: undefined, fineTune: undefined, epochs: 1, batchSize: 400 };
    const { result } = await tuned("ner", { ...more, learningRate: 1e-6 });
    expect(result.int8.f1).toBeGreaterThan(0.95);
  });
});

test("with a number, only the top layers learn, and the lower ones read each sequence once", async () => {
  sessions.length = 0;
  const top = await tuned("classify", { fineTune: "1" });
  const texts = (await readExamples([...top.data, ...top.dev])).map(({ text }) => text);
  expect(sessions[0].sequences).toBeLessThanOrEqual(new Set(texts).size);
  expect(top.result.int8.accuracy).toBeGreaterThan(0.95);
  expect(await changedIn(top)).toEqual(["1"]);
  expect(readdirSync(top.out.replace(".onnx", ".run")).filter((name) => name.startsWith("."))).toEqual([]);
});

test.each(["all", 1])(
  "after --fine-tune %s, the export gives the trained network's states, in windows too",
  async (fineTune) => {
    const settings = settingsSchema.parse(
      settingsFor("ner", { fineTune, epochs: 1, wordDropout: fineTune === "all" ? 0.3 : 0 }),
    );
    const long = `${"Globex met Northwind ".repeat(20)}Zanzibar`;
    const examples = [...(await readExamples(settings.dev)), { text: long.slice(0, -9), spans: [] }];
    const [ops, tunable] = [await startWasm(), await openTunable(settings, undefined)];
    const run = await prepare(settings, { task: "ner", train: examples, dev: [] }, undefined, { log() {}, tunable });
    const { network, weights } = await trainQuietly(run, new DataParallel(ops, run.parts, run.settings, 1), () => {});
    const windows = [long, "a good show"]
      .map(readText)
      .map((source) => ({ source, from: 0, to: source.tokens.starts.length }));
    const trained = await run.encoder.rowsOn(network)(windows);
    const exported = await (await rowsOfBert("tuned", run.encoder.withWeights(weights)))(windows);
    expect(exported).toHaveLength(64 * 16);
    expect(Math.max(...exported.map((value, i) => Math.abs(value - trained[i])))).toBeLessThan(1e-4);
    await network.dispose();
    tunable.close();
  },
);

test.each([
  ["fine-tuned", { threads: 2 }],
  ["frozen", { ...TINY, fineTune: undefined }],
])("one model on a %s transformer learns entities and classes, and teaches both", async (_, more) => {
  const examples = await readExamples([tinyData("ner").data]);
  const records = examples.map(({ text, spans }) => ({
    text,
    intent: spans.some(({ label }) => label === "LOC") ? "place" : "other",
    entities: spans.map(({ start, end, label }) => [start, end, label]),
  }));
  const data = [join(tinyData("lm").folder, "both.jsonl")];
  writeFileSync(data[0], jsonl(...records));
  const { out } = await tuned("ner", { data, dev: data, ...more });
  const student = tinyData("ner").out;
  await distill({ teacher: out, data, out: student, ...TINY, epochs: 12 });
  for (const path of [out, student]) {
    const [place, other] = await (await openModel(path)).predictMany(["Maria lives in Lima .", "Omar left ."]);
    expect(place).toMatchObject({ label: "place", entities: [{ text: "Maria" }, { text: "Lima" }] });
    expect(other.label).toBe("other");
  }
});

test.each([
  ["fine-tuned", {}],
  ["frozen", { ...TINY, fineTune: undefined }],
])("a model on a %s transformer may lie in that one's folder", async (_, more) => {
  const { folder } = tinyBert();
  const { out } = await tuned("classify", { ...more, transformer: folder, out: join(folder, "mine.onnx"), epochs: 1 });
  const further = await tuned("classify", { from: out, transformer: undefined, fineTune: undefined, epochs: 1 });
  expect(further.log.includes("fine-tuning")).toBe(!("fineTune" in more));
  expect((await openModel(out)).task).toBe("classify");
});

test("little data with no dev part is scored on one fold, and then all trained on", async () => {
  const { log, result } = await tuned("classify", { dev: [] });
  expect(log).toMatch(/all of it is trained on.* 1 fold\n[\s\S]*expect about/);
  expect(result.int8.accuracy).toBeGreaterThan(0.9);
});

test.each(["all", 1])(
  "an interrupted run of %s resumes to the same file, but not on other weights",
  async (fineTune) => {
    const whole = await tuned("classify", { fineTune, epochs: 2 });
    const expected = readFileSync(whole.out);
    const again = { ...whole.settings, resume: true };
    expect(await train(whole.settings, { interruption: () => AbortSignal.abort() })).toEqual({ interrupted: true });
    const [own, kept] = ["model.safetensors", "kept"].map((name) => join(whole.transformer, name));
    copyFileSync(own, kept);
    writeFileSync(own, readFileSync(own).fill(0, readFileSync(own).length - 4));
    await expect(train(again)).rejects.toThrow("changes to the pretrained transformer");
    copyFileSync(kept, own);
    rmSync(whole.out);
    await train(again);
    expect(readFileSync(whole.out).equals(expected)).toBe(true);
  },
);

test.each([
  [{ transformer: undefined }, "--fine-tune needs an encoder"],
  [{ fineTune: 3 }, "has 2 layers"],
  [{ fineTune: "some" }, 'Give "all", or a number of layers'],
  [{ fineTune: 1, wordDropout: 0.1 }, "needs --fine-tune all"],
  [{ hidden: 64 }, "--hidden has no effect"],
  [{ transformer: "hf:acme/bert:q8" }, "needs float weights"],
  [{ transformer: "acme/bert" }, "as hf:OWNER/NAME"],
  [{ transformer: "acme/bert", fineTune: undefined }, "as hf:OWNER/NAME"],
  [{ from: "ner-en" }, "which was not fine-tuned"],
  [{ task: "lm" }, "Only a tagger or a classifier"],
])("%j is refused", (more, message) => expect(tuned("ner", more)).rejects.toThrow(message));

test("an edge model has no other precision", () => expect(openModel("ner-en:q8")).rejects.toThrow("int8 already"));
