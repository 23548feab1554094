// A checkpoint of format 1 has no vocabularies and no word vectors, so a run that took them from a bundled model needs that
// model as it then was. `models/format-1/` keeps the outline of each that has been retrained since: its architecture, its
// keys, and how to get its word vectors from today's. `scripts/outlines.ts` writes them.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { vectorWidthOf, WORD_KEYS, WordVectors } from "../../shared/embedder/word-vectors.ts";
import type { Manifest } from "../../shared/file/manifest.ts";
import { type ModelFile, readVersioned } from "../../shared/file/model-file.ts";
import { describeNetwork } from "../../shared/file/spec.ts";
import { keysOf } from "../../shared/hashing/key-table.ts";
import { readOnnx } from "../../shared/onnx/reader.ts";
import { type StoredTensor, store, type Tensors } from "../../shared/onnx/tensor.ts";
import { openModelFile } from "../loading/open-model.ts";
import { restoreWeights, withWeights } from "../model/quantise.ts";
import { zeroWeights } from "../model/weights.ts";
import { isBundledName } from "../system/bundled.ts";
import { readWhole } from "../system/files.ts";
import { packageRoot } from "../system/package-root.ts";
import { multiply, rowsOf, type Table } from "../vectors/pca.ts";
import { quantiseVectors } from "../vectors/quantise.ts";

export const OUTLINE_KEY = "spanlet.outline";

/**
 * [today's width, the old width]. The old vectors and today's are the same file's, but each table is on the principal axes
 * of its own sample of words. This matrix turns today's onto the old axes.
 */
export const ROTATION = "rotation";

export interface Outline extends Manifest {
  /** The bundled model whose word vectors the rotation applies to. */
  readonly vectorsFrom: string;
}

export const outlinePath = (name: string): string => join(packageRoot(), "models/format-1", `${name}.outline`);

/** An outline has no weights, so it can shape a network but cannot answer. */
export const isOutline = (file: ModelFile): boolean => "vectorsFrom" in file.manifest;

/** A model's word vectors, in the order of its keys. */
export function vectorsOf(tensors: Tensors): Table {
  const [vectors, width] = [new WordVectors(tensors), vectorWidthOf(tensors)];
  const values = new Float32Array(tensors[WORD_KEYS].shape[0] * width);
  for (let row = 0; row * width < values.length; row++) vectors.write(row + 1, values, row * width);
  return { values, width };
}

/**
 * Hashes do not compress, so an outline stores the differences between its sorted keys: the lowest byte of each, then the
 * second byte of each, and so on.
 */
function decodeKeys({ bytes, shape }: StoredTensor): StoredTensor {
  const keys = new Uint32Array(shape[0]);
  for (let i = 0; i < keys.length; i++) {
    keys[i] = keys[i - 1] ?? 0;
    for (let place = 0; place < 4; place++) keys[i] += bytes[place * keys.length + i] * 256 ** place;
  }
  return store("uint32", keys, shape);
}

/** Opens a model for a run that was begun in format 1. */
export async function openAsInFormat1(name: string): Promise<ModelFile> {
  const [today, path] = [await openModelFile(name), outlinePath(name)];
  if (!isBundledName(name) || !existsSync(path)) return today;
  const file = readOnnx(await readWhole(path), path);
  const manifest = readVersioned<Outline>(file, OUTLINE_KEY, 1, path);
  const source = (await openModelFile(manifest.vectorsFrom)).tensors;
  const rotation = { values: restoreWeights(file.tensors, { name: ROTATION }), width: file.tensors[ROTATION].shape[1] };
  const words = keysOf(source[WORD_KEYS]);
  const tensors = { ...quantiseVectors(words, multiply(rowsOf(vectorsOf(source)), rotation)) };
  for (const [key, tensor] of Object.entries(file.tensors)) {
    if (!key.startsWith(ROTATION)) tensors[key] = key.endsWith(".keys") ? decodeKeys(tensor) : tensor;
  }
  const parts = { manifest, tensors };
  return { ...today, ...withWeights(parts, zeroWeights(describeNetwork(parts)), "float"), manifest };
}
