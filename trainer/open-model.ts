import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Engine } from "../shared/engines/engine.ts";
import { simd } from "../shared/engines/simd/index.ts";
import { SpanletError } from "../shared/errors.ts";
import { type ModelFile, readModelFile } from "../shared/file/model-file.ts";
import { createModel } from "../shared/load.ts";
import type { Model } from "../shared/model.ts";
import { verifyChecksum } from "./export/checksum.ts";
import { fileError } from "./files.ts";

const BUNDLED = ["ner-en", "ner-ru", "sentiment-en", "lm-en"];

const bundledPath = (name: string): string =>
  join(dirname(createRequire(import.meta.url).resolve("spanlet/package.json")), "models", `${name}.onnx`);

export const bundledNames = (): string[] => BUNDLED.filter((name) => existsSync(bundledPath(name)));

export const isBundledName = (name: string): boolean => BUNDLED.includes(name);

/** Whether a name can only mean a model. */
export const isModel = (name: string): boolean => isBundledName(name) || name.toLowerCase().endsWith(".onnx");

/** Reads a model by its path or bundled name, and checks that no byte of it has changed. */
export async function openModelFile(name: string): Promise<ModelFile> {
  const bytes = await readFile(bundledNames().includes(name) ? bundledPath(name) : name).catch((error: unknown) => {
    const problem = fileError(error, "read", name);
    if (!(problem instanceof SpanletError)) throw problem;
    throw new SpanletError(`${problem.message} A model is a path, or one of: ${bundledNames().join(", ")}.`);
  });
  const file = readModelFile(bytes, name);
  verifyChecksum(file, name);
  return file;
}

/** The engine that `SPANLET_ENGINE` names, or else the kernels if they cover the file. */
export function engineNameFor(file: ModelFile): "simd" | "onnxruntime" {
  const forced = process.env.SPANLET_ENGINE || "simd";
  if (forced !== "simd" && forced !== "onnxruntime") {
    throw new SpanletError(`SPANLET_ENGINE is "${forced}". Set it to simd or onnxruntime, or leave it out.`);
  }
  return simd.covers(file) ? forced : "onnxruntime";
}

export async function modelOf(file: ModelFile): Promise<Model> {
  const engine: Engine =
    engineNameFor(file) === "simd" ? simd : (await import("../shared/engines/onnxruntime.ts")).onnxruntime;
  return createModel(file, await engine.open(file));
}

export const openModel = async (name: string): Promise<Model> => modelOf(await openModelFile(name));
