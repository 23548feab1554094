// A checkpoint of format 1 has no vocabularies, so a run that began from a bundled model needs that model as it then was.
// `models/format-1/` keeps the outline of each that has been retrained since: its architecture and its keys.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Manifest } from "../../shared/file/manifest.ts";
import { type ModelFile, readVersioned } from "../../shared/file/model-file.ts";
import { describeNetwork } from "../../shared/file/spec.ts";
import { readOnnx } from "../../shared/onnx/reader.ts";
import { withWeights } from "../model/quantise.ts";
import { zeroWeights } from "../model/weights.ts";
import { isBundledName } from "../system/bundled.ts";
import { readWhole } from "../system/files.ts";
import { packageRoot } from "../system/package-root.ts";
import { wordTableOf } from "../vectors/choose.ts";

/** The checkpoint has the weights, and today's word vectors come from the same source as that model's. */
export async function asInFormat1(name: string, today: ModelFile): Promise<ModelFile> {
  const path = join(packageRoot(), "models/format-1", `${name}.outline`);
  if (!isBundledName(name) || !existsSync(path)) return today;
  const file = readOnnx(await readWhole(path), path);
  const manifest = readVersioned<Manifest>(file, "spanlet.outline", 1, path);
  const parts = { manifest, tensors: { ...file.tensors, ...wordTableOf(today) } };
  return { ...today, ...withWeights(parts, zeroWeights(describeNetwork(parts)), "float"), manifest };
}
