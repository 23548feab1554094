// Writes `models/format-1/` from the models of version 0.1.0: npx tsx scripts/outlines.ts OLD/models
// Run it whenever the word vectors of base-en or ner-ru change. `trainer/run/outline.ts` reads what it writes.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Matrix, solve } from "ml-matrix";
import { WORD_KEYS } from "../shared/embedder/word-vectors.ts";
import { keysOf } from "../shared/hashing/key-table.ts";
import type { StoredTensor, Tensors } from "../shared/onnx/tensor.ts";
import { quantised } from "../trainer/export/int8.ts";
import { writeOnnx } from "../trainer/export/onnx-writer.ts";
import { openModelFile } from "../trainer/loading/open-model.ts";
import { OUTLINE_KEY, outlinePath, ROTATION, vectorsOf } from "../trainer/run/outline.ts";
import { rowsOf } from "../trainer/vectors/pca.ts";

const VECTORS_FROM = { "ner-en": "base-en", "sentiment-en": "base-en", "ner-ru": "ner-ru" };

/** The words that a rotation is fitted on. Key order is as good as random. */
const SAMPLE = 20_000;

function encodeKeys(tensor: StoredTensor): StoredTensor {
  const differences = keysOf(tensor).map((key, i, keys) => key - (keys[i - 1] ?? 0));
  const { length } = differences;
  return {
    ...tensor,
    bytes: Uint8Array.from(tensor.bytes, (_, i) => differences[i % length] >>> (8 * Math.floor(i / length))),
  };
}

function byWord(tensors: Tensors): Map<number, Float32Array> {
  const rows = rowsOf(vectorsOf(tensors));
  return new Map(keysOf(tensors[WORD_KEYS]).map((key, i) => [key, rows[i]]));
}

/** By least squares, over words that both tables have. */
function rotationBetween(today: Tensors, old: Tensors): Tensors {
  const tables = [today, old].map(byWord);
  const words = [...tables[0].keys()].filter((key) => tables[1].has(key)).slice(0, SAMPLE);
  const [from, to] = tables.map((table) => new Matrix(words.map((key) => table.get(key) as Float32Array)));
  const rotation = solve(from.transpose().mmul(from), from.transpose().mmul(to));
  const shape: [number, number] = [rotation.rows, rotation.columns];
  return quantised({ name: ROTATION, shape, channels: 1 }, Float32Array.from(rotation.to1DArray()));
}

for (const [name, vectorsFrom] of Object.entries(VECTORS_FROM)) {
  const old = await openModelFile(join(process.argv[2], `${name}.onnx`));
  const tensors = { ...rotationBetween((await openModelFile(vectorsFrom)).tensors, old.tensors) };
  for (const [key, tensor] of Object.entries(old.tensors)) {
    if (key.endsWith(".idf")) tensors[key] = tensor;
    else if (key.endsWith(".keys") && key !== WORD_KEYS) tensors[key] = encodeKeys(tensor);
  }
  const graph = { nodes: [], inputs: [], outputs: [], tensors };
  writeFileSync(outlinePath(name), writeOnnx(graph, OUTLINE_KEY, { ...old.manifest, vectorsFrom }));
}
