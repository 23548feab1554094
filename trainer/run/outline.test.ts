import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import crc from "crc-32";
import { sum } from "d3-array";
import { expect, test, vi } from "vitest";
import { keysOf } from "../../shared/hashing/key-table.ts";
import { train } from "../index.ts";
import { openModelFile } from "../loading/open-model.ts";
import { rowsOf } from "../vectors/pca.ts";
import { openAsInFormat1, vectorsOf } from "./outline.ts";

// A real checkpoint of such a run takes 30 MB or more.
vi.mock("./checkpoint.ts", async (original) => ({ ...(await original()), wasBegunInFormat1: async () => true }));

// The checksums of keys, and the start of the vector of one word, are those of version 0.1.0's files.
test.each([
  [
    "ner-en",
    { "features.keys": 2290829904 },
    11320,
    [0, 0.1, -0.3, 0.2, 1.4, 0.2, -0.1, 0.6, -1.4, 0.1, -0.1, 0.4, -0.5, -0.5, 0.4, -0.2],
  ],
  [
    "ner-ru",
    { "features.keys": 1636165705 },
    8408,
    [-1.2, 0.4, -0.2, -0.6, -0.4, -0.3, 0.7, -0.7, -0.4, 0.5, -0.1, 0, 0.8, 0.8, -0.4, -0.3],
  ],
  [
    "sentiment-en",
    { "features.keys": 1557495618, "scores.ngrams.keys": 534208602 },
    11320,
    [-0.9, -0.4, 0, -0.2, 1.9, 0, -0.3, -0.1, 0.2, 0.5, 0.3, 0.2, 1.8, -0.6, 0, 0.1],
  ],
])("%s has the keys and the word vectors that it had", async (name, checksums, word, vector) => {
  const { tensors } = await openAsInFormat1(name);
  for (const [keys, checksum] of Object.entries(checksums)) expect(crc.buf(tensors[keys].bytes) >>> 0).toBe(checksum);
  const row = rowsOf(vectorsOf(tensors))[keysOf(tensors["words.keys"]).indexOf(word)].slice(0, vector.length);
  const cosine = sum(vector, (value, i) => value * row[i]) / Math.hypot(...vector) / Math.hypot(...row);
  expect(cosine, "if today's vectors have changed, run scripts/outlines.ts").toBeGreaterThan(0.75);
});

test("a run from an outline ends with a model, and with no scores of the outline's", async () => {
  const data = [join(import.meta.dirname, "../../examples/trips.jsonl")];
  const out = join(mkdtempSync(join(tmpdir(), "spanlet-")), "model.onnx");
  const lines = [];
  const settings = { data, out, from: "ner-en", resume: true, epochs: 1, threads: 1, backend: "wasm" };
  await train(settings, { log: (line) => lines.push(line) });
  expect((await openModelFile(out)).manifest.encoder).toMatchObject({ cell: "lstm", hidden: 128 });
  expect(lines.join("\n")).not.toContain("F1 before");
});
