import { crc32 } from "node:zlib";
import type { Engine } from "../../shared/engines/engine.ts";
import { simd } from "../../shared/engines/simd/index.ts";
import { SpanletError } from "../../shared/errors.ts";
import { refuseBase } from "../../shared/file/base.ts";
import { type ModelFile, readModelFile } from "../../shared/file/model-file.ts";
import { createModel } from "../../shared/file/runtime.ts";
import type { TokenRows } from "../../shared/heads/kind.ts";
import type { FileModel, Model } from "../../shared/model.ts";
import { applyRules, withOwnRules } from "../../shared/rules/index.ts";
import type { Bert } from "../export/transformer.ts";
import { bundledNames, pathOf } from "../system/bundled.ts";
import { noteInput } from "../system/file-guard.ts";
import { readWhole } from "../system/files.ts";
import { isTransformer, type Precision, partsOf } from "../transformers/names.ts";
import { type RulesFile, rulesBeside } from "./rules-file.ts";

export const MODEL_HELP = "an .onnx file, the name of a bundled model, or a transformer: hf:REPO or a folder";

/** Reads a model by its path or bundled name, and checks that no byte of it has changed. */
export async function openModelFile(name: string): Promise<ModelFile> {
  noteInput(pathOf(name));
  const bytes = await readWhole(pathOf(name)).catch((problem: unknown) => {
    if (!(problem instanceof SpanletError)) throw problem;
    throw new SpanletError(
      `${problem.message} A model is a path, or one of: ${bundledNames().join(", ")}. ` +
        "A transformer is hf:OWNER/NAME, or a folder with a config.json.",
    );
  });
  return readModelFile(bytes, name, crc32);
}

/** The engine that `SPANLET_ENGINE` names, or else the kernels if they cover the file. */
export function engineNameFor(file: ModelFile): "simd" | "onnxruntime" {
  const forced = process.env.SPANLET_ENGINE || "simd";
  if (forced !== "simd" && forced !== "onnxruntime") {
    throw new SpanletError(`SPANLET_ENGINE is "${forced}". Set it to simd or onnxruntime, or leave it out.`);
  }
  return simd.covers(file) ? forced : "onnxruntime";
}

/** A file that reads a transformer gets its features from `context`, or else loads it. A fine-tuned one runs in `precision`. */
export async function modelOf(file: ModelFile, context?: TokenRows, precision: Precision = "fp32"): Promise<FileModel> {
  refuseBase(file);
  const { transformer } = file.manifest.embedder;
  if (transformer?.tuned) {
    const { bertIn, headsOf } = await import("../transformers/tuned-file.ts");
    const { rowsOfBert } = await import("../transformers/context.ts");
    const rows = context ?? (await rowsOfBert(`${file.name}:${precision}`, bertIn(file) as Bert));
    return modelOf(headsOf(file, file.name), rows);
  }
  if (precision !== "fp32") {
    throw new SpanletError(`${file.name} was not fine-tuned, so it is int8 already. Leave out ":${precision}".`);
  }
  if (transformer && !context) {
    const { reopenContext } = await import("../transformers/context.ts");
    return modelOf(file, (await reopenContext(transformer, file.name)).rows);
  }
  const engine: Engine =
    engineNameFor(file) === "simd" ? simd : (await import("../../shared/engines/onnxruntime.ts")).onnxruntime;
  return withOwnRules(createModel(file, await engine.open(file), context), file);
}

/** A model, and what it was made from. */
export interface Opened {
  readonly model: Model;
  /** The files of its weights. */
  readonly paths: readonly string[];
  readonly rules?: RulesFile;
  /** Whether it runs a transformer. */
  readonly heavy: boolean;
}

export async function openWithSources(given: string): Promise<Opened> {
  if (isTransformer(given)) return (await import("../transformers/open.ts")).openTransformer(given);
  const [name, precision] = partsOf(given);
  const file = await openModelFile(name);
  const opened = {
    model: await modelOf(file, undefined, precision),
    paths: [pathOf(name)],
    heavy: Boolean(file.manifest.embedder.transformer),
  };
  const rules = await rulesBeside(pathOf(name));
  if (!rules) return opened;
  const model = await applyRules(opened.model, rules.rules, rules.path);
  console.error(`Using the rules in ${rules.path}.`);
  return { ...opened, model, rules };
}

/** A model as it is served: a file with the rules beside it, a bundled name, `hf:REPO` or a transformer's folder. */
export const openModel = async (name: string): Promise<Model> => (await openWithSources(name)).model;
