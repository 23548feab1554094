import { createHash } from "node:crypto";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { ModelSummary } from "../../edge/catalog.ts";
import { SpanletError } from "../../shared/errors.ts";
import type { ModelFile } from "../../shared/file/model-file.ts";
import type { Model } from "../../shared/model.ts";
import { fileError } from "../../trainer/files.ts";
import { modelOf, openModelFile } from "../../trainer/open-model.ts";

export interface CheckedModel {
  readonly summary: ModelSummary;
  readonly file: ModelFile;
}

const MODEL = /\.onnx$/i;

const hashOf = (content: Uint8Array | string): string => `sha256:${createHash("sha256").update(content).digest("hex")}`;

/** The checksum leaves out the graph, which may be edited, so only a run shows that the graph is sound. */
async function tried(file: ModelFile): Promise<Model> {
  try {
    const model = await modelOf(file);
    await model.predict("A trial run.", { maxTokens: 2 });
    return model;
  } catch (error) {
    if (error instanceof SpanletError) throw error;
    throw new SpanletError(`${file.name} is damaged: it does not run (${error}). Copy or train it again.`);
  }
}

async function checkModel(name: string, path: string): Promise<CheckedModel> {
  if (!/^\w[\w.-]*$/.test(name)) {
    throw new SpanletError(`The name of ${path} goes into a URL. Use only A-Z, a-z, digits, "_", "-" and ".".`);
  }
  const file = await openModelFile(path);
  const { task, labels, engine, scores } = await tried(file);
  return { file, summary: { name, task, labels, engine, scores, hash: hashOf(file.bytes) } };
}

/** Opens and runs the models in a folder: those named, or all of them if none is. */
export async function checkModels(folder: string, names: readonly string[]): Promise<CheckedModel[]> {
  const files = await readdir(folder).catch((error: unknown) => Promise.reject(fileError(error, "read", folder)));
  // macOS leaves a `._NAME` beside each file that it copies to another file system.
  const found = files.filter((file) => MODEL.test(file) && !file.startsWith(".")).sort();
  const paths = new Map(found.map((file) => [file.replace(MODEL, ""), join(folder, file)]));
  if (paths.size === 0) {
    throw new SpanletError(`${folder} holds no .onnx file. Write one there with \`spanlet train DATA --out FILE\`.`);
  }
  const models: CheckedModel[] = [];
  for (const name of new Set(names.length > 0 ? names : paths.keys())) {
    const path = paths.get(name);
    if (!path) {
      const choices = [...paths.keys()].join(", ");
      throw new SpanletError(`SPANLET_MODELS names "${name}", which is not in ${folder}. Choose from: ${choices}.`);
    }
    models.push(await checkModel(name, path));
  }
  return models;
}
