import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { mockServer, stop } from "../../test/fixtures/loopback.ts";
import { byDefinition, safetensorsOf, tinyBert } from "../../test/fixtures/tiny-bert.ts";
import { folderOf } from "../data/testing.ts";
import { openModel } from "../loading/open-model.ts";
import { loadTransformer } from "./load.ts";
import { loadBert } from "./pretrained.ts";
import { readSafetensors } from "./safetensors.ts";

vi.mock("./library.ts", () => import("../../test/fixtures/wasm-transformers.ts"));
afterEach(() => vi.unstubAllEnvs());

const id2label = { 0: "O", 1: "B-PER", 2: "I-PER" };
const configOf = (architecture) => ({
  architectures: [architecture],
  model_type: architecture.startsWith("Bert") ? "bert" : "roberta",
  ...(architecture.includes("For") && { id2label }),
});

/** The largest difference from the definition, for two sequences that run together, so that one is padded. */
async function errorOf(tiny, head, precision = "") {
  const transformer = await loadTransformer(tiny.folder + precision, head);
  const sequences = [[7, 30, 12, 7, 41], [9]];
  const [{ data }] = Object.values(await transformer.run(sequences));
  const errors = sequences.flatMap((pieces, i) =>
    byDefinition(tiny, [2, ...pieces, 3]).map((value, at) => Math.abs(value - data[(i * data.length) / 2 + at])),
  );
  return Math.max(...errors);
}

test.each(
  ["Bert", "Roberta"].flatMap((family) =>
    ["Model", "ForTokenClassification", "ForSequenceClassification"].map((kind) => [family + kind, kind]),
  ),
)("a %s runs from its safetensors as its definition says", async (architecture, kind) => {
  const [tiny, head] = [tinyBert(configOf(architecture)), `AutoModel${kind.replace("Model", "")}`];
  expect(await errorOf(tiny, head)).toBeLessThan(1e-5);
  const rounded = await errorOf(tiny, head, ":q8");
  expect(rounded).toBeGreaterThan(1e-5);
  expect(rounded).toBeLessThan(0.05);
});

test("the oldest names of a norm's weights are read too", async () => {
  const oldName = (name) => name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
  const tiny = tinyBert({}, (all) =>
    Object.fromEntries(Object.entries(all).map(([name, one]) => [oldName(name), one])),
  );
  expect(await errorOf(tiny, "AutoModel")).toBeLessThan(1e-5);
});

test("a text longer than its positions is read in windows", async () => {
  const model = await openModel(tinyBert(configOf("RobertaForSequenceClassification")).folder);
  expect((await model.predict("Anna lives in Oslo ".repeat(33))).labels).toHaveLength(3);
});

test.each([
  ["F16", [0x3c00, 0xc100, 0x0001, 0x7bff], [1, -2.5, 2 ** -24, 65504]],
  ["BF16", [0x3f80, 0xc020, 0x0080, 0], [1, -2.5, 2 ** -126, 0]],
])("%s weights are widened", (dtype, bits, expected) => {
  const bytes = safetensorsOf({ x: { dtype, shape: [2, 2], values: Uint16Array.from(bits) } });
  expect([...readSafetensors(bytes, "x").get("x").values()]).toEqual(expected);
});

test("a file that is cut anywhere is refused", () => {
  const bytes = safetensorsOf({ x: { shape: [3], values: new Float32Array(3) } });
  for (let end = 0; end < bytes.length; end++)
    expect(() => readSafetensors(bytes.subarray(0, end), "x")).toThrow("x is cut short");
});

test.each([
  [{ model_type: "gpt2" }, 'its model_type is "gpt2"'],
  [{ hidden_act: "relu" }, 'its hidden_act is "relu"'],
  [{ num_attention_heads: 3 }, "its num_attention_heads is 3"],
  [{ vocab_size: 4e7 }, "has over 2 GB of weights"],
  [{ num_hidden_layers: 3 }, "it has no encoder.layer.2.attention.self.query.weight"],
  [{ intermediate_size: 32 }, "intermediate.dense.weight has the shape [24, 16]"],
])("a config with %j is refused", async (change, message) => {
  const { folder, config } = tinyBert();
  writeFileSync(join(folder, "config.json"), JSON.stringify({ ...config, ...change }));
  await expect(loadBert(folder)).rejects.toThrow(message);
});

test.each(["model.safetensors", "tokenizer.json"])("a folder without %s cannot be fine-tuned", async (file) => {
  const { folder } = tinyBert({ model_type: "roberta" });
  rmSync(join(folder, file));
  await expect(loadBert(folder)).rejects.toThrow(`has no ${file}, which fine-tuning needs`);
});

test("the hub's safetensors are downloaded once, for every precision and for fine-tuning", async () => {
  const { folder } = tinyBert(configOf("BertForTokenClassification"));
  const files = ["config.json", "vocab.txt", "tokenizer_config.json", "model.safetensors"];
  const siblings = [...files, "pytorch_model.bin"].map((rfilename) => ({ rfilename }));
  const hub = await mockServer(({ url }, reply) => {
    const file = url.split("/resolve/c0ffee/")[1];
    reply.end(file ? readFileSync(join(folder, file)) : JSON.stringify({ sha: "c0ffee", siblings }));
  });
  const env = { SPANLET_HOME: folderOf({}), HF_ENDPOINT: hub.url, HF_TOKEN: "", HF_HUB_OFFLINE: "" };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  vi.spyOn(console, "error").mockImplementation(() => {});
  expect((await openModel("hf:acme/tagger")).labels).toEqual(["PER"]);
  const fetched = hub.requests.slice(1).filter(({ headers }) => !headers.range);
  expect(fetched.map(({ url }) => url.split("c0ffee/")[1])).toEqual(files);
  await stop(hub.server);
  expect((await openModel("hf:acme/tagger:q8")).task).toBe("ner");
  expect((await loadBert("hf:acme/tagger")).shape.layers).toBe(2);
});
