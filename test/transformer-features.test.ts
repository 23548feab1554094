import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { loadModel } from "../shared/index.ts";
import { Random } from "../shared/random.ts";
import { distill } from "../trainer/distillation/distill.ts";
import { distillSchema } from "../trainer/distillation/settings.ts";
import { openModel } from "../trainer/loading/open-model.ts";
import { TINY, tinyData, tinyModel } from "./fixtures/tiny-models.ts";

// Words are numbers, and those divisible by 3 are entities. Their shape does not show it; the transformer does.
const seen = vi.hoisted(() => ({ names: [], sequences: 0 }));
vi.mock("../trainer/transformers/load.ts", async (original) => ({
  ...(await original()),
  async loadTransformer(name) {
    seen.names.push(name);
    return {
      config: { hidden_size: 4 },
      limit: 100,
      lead: 0,
      encode: (word) => [Number(word)],
      async run(sequences) {
        seen.sequences += sequences.length;
        const length = Math.max(...sequences.map((pieces) => pieces.length));
        const rows = sequences.flatMap((pieces) =>
          Array.from({ length }, (_, i) => [0, 1, 2, 3].map((rest) => 3 * (pieces[i] % 3 === rest))),
        );
        return { last_hidden_state: { data: new Float32Array(rows.flat()), dims: [sequences.length, length, 4] } };
      },
    };
  },
}));

const { folder } = tinyData("ner");
const [data, dev] = [300, 40].map((count) => {
  const random = new Random(count);
  const word = (number) => `${number} ${number % 3 === 0 ? "B-X" : "O"}\n`;
  const sentence = () => Array.from({ length: 3 + random.below(4) }, () => word(1000 + random.below(9000))).join("");
  writeFileSync(join(folder, `${count}.conll`), Array.from({ length: count }, sentence).join("\n"));
  return join(folder, `${count}.conll`);
});
mkdirSync(join(folder, "before"));
const settings = { data: [data], dev: [dev], features: ["shape"], format: "conll", threads: 2, embeddingDropout: 0 };
const trained = await tinyModel("ner", {
  ...settings,
  transformer: join(folder, "before/bert"),
  out: join(folder, "before/tagger.onnx"),
});
const { sequences } = seen;
renameSync(join(folder, "before"), join(folder, "after"));
const path = join(folder, "after/tagger.onnx");

test("a tagger learns from the features, which are computed once for all epochs", () => {
  expect(trained.result.int8.f1).toBeGreaterThan(0.95);
  expect(sequences).toBe(340);
});

test("it finds its transformer after both have moved", async () => {
  const { entities } = await (await openModel(path)).predict("1000 3003 2000");
  expect(entities.map(({ text }) => text)).toEqual(["3003"]);
  expect(seen.names.at(-1)).toBe(join(folder, "after/bert"));
});

test("outside Node it is refused, with the ways to serve it", async () => {
  await expect(loadModel(trained.bytes)).rejects.toThrow(/runs only in Node.*spanlet distill/);
});

test("training can go on from it", async () => {
  const { result } = await tinyModel("ner", {
    ...settings,
    from: path,
    vectors: undefined,
    epochs: 1,
    learningRate: 1e-9,
  });
  expect(result.int8.f1).toBeGreaterThan(0.95);
});

test("it can teach a model that needs no transformer", async () => {
  const [raw, out] = ["raw.txt", "student.onnx"].map((name) => join(folder, name));
  const random = new Random("raw");
  writeFileSync(
    raw,
    Array.from({ length: 400 }, () => Array.from({ length: 4 }, () => 1000 + random.below(12)).join(" ")).join("\n"),
  );
  await distill(distillSchema.parse({ teacher: path, data: [raw], format: "text", out, ...TINY, wordDropout: 0 }));
  const { entities } = await (await loadModel(readFileSync(out))).predict("1000 1002 1004");
  expect(entities.map(({ text }) => text)).toEqual(["1002"]);
});

test("a language model cannot have one", async () => {
  await expect(tinyModel("lm", { transformer: "hf:some/encoder" })).rejects.toThrow("Only a tagger");
});
