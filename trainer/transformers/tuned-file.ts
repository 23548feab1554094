// A fine-tuned model is one file. Its graph is the encoder's, and the heads and the tokenizer are further tensors.

import { crc32 } from "node:zlib";
import { TRANSFORMER } from "../../shared/encoder/transformer.ts";
import { SpanletError } from "../../shared/errors.ts";
import type { ModelParts } from "../../shared/file/manifest.ts";
import { type ModelFile, readModelFile } from "../../shared/file/model-file.ts";
import { exportModel } from "../export/export.ts";
import { CONSTANT } from "../export/graph-builder.ts";
import type { Bert } from "../export/transformer.ts";
import { readWhole } from "../system/files.ts";

/** The encoder that is part of a model, if one is. */
export function bertIn({ manifest, tensors }: ModelParts): Bert | undefined {
  const shape = manifest.embedder.transformer?.tuned;
  const own = Object.entries(tensors).filter(([name]) => name.startsWith(TRANSFORMER));
  return shape && { shape, tensors: Object.fromEntries(own) };
}

export async function readTunedBert(path: string): Promise<Bert> {
  const bert = bertIn(readModelFile(await readWhole(path), path, crc32));
  if (bert) return bert;
  throw new SpanletError(`${path} holds no transformer. Name hf:REPO, a folder, or a file that --fine-tune wrote.`);
}

/** A fine-tuned model's heads as a small file of their own, which takes the encoder's states as its input. */
export function headsOf({ manifest, tensors }: ModelParts, name?: string): ModelFile {
  const { tuned: _, ...transformer } = manifest.embedder.transformer as Required<
    ModelParts["manifest"]["embedder"]
  >["transformer"];
  const heads = {
    manifest: { ...manifest, embedder: { ...manifest.embedder, transformer } },
    tensors: Object.fromEntries(
      Object.entries(tensors).filter(([key]) => !key.startsWith(TRANSFORMER) && !key.startsWith(CONSTANT)),
    ),
  };
  return readModelFile(exportModel(heads, manifest.scores), name);
}
