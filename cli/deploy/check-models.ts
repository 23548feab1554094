import { realpathSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { CACHED_TOKENS, type SimdPool, simdPool } from "../../shared/engines/simd/index.ts";
import { SpanletError } from "../../shared/errors.ts";
import { refuseBase } from "../../shared/file/base.ts";
import type { ModelFile } from "../../shared/file/model-file.ts";
import { requireSelfContained } from "../../shared/load.ts";
import { applyRules, withOwnRules } from "../../shared/rules/index.ts";
import type { CompiledRules } from "../../shared/rules/ruled-tagger.ts";
import { engineNameFor, openModelFile } from "../../trainer/loading/open-model.ts";
import { refuseStrayRules, rulesBeside } from "../../trainer/loading/rules-file.ts";
import { fileError } from "../../trainer/system/files.ts";
import { packageRoot } from "../../trainer/system/package-root.ts";
import { type Entry, summaryOf, withoutBases } from "../serve/catalog.ts";
import { MODEL_SUFFIX, servedName } from "./names.ts";
import { openMetered } from "./open-metered.ts";
import { TensorStore } from "./tensor-store.ts";
import { wasmBytes } from "./wasm-meter.ts";

export interface CheckedModel extends Pick<Entry, "summary"> {
  readonly file: ModelFile;
  readonly rules?: CompiledRules;
  /** The bytes of working memory that it added to that of the models before it, with the smallest caches. */
  readonly memory: number;
  /** The build may leave it out to make room. */
  readonly isOptional: boolean;
}

/** The kernels read only a model's tensors, which can be shared. onnxruntime needs the whole file. */
export const isPacked = ({ summary }: CheckedModel): boolean => summary.engine === "simd";

/** The bundled models that a checkout can deploy without, the most wanted first. A user's own are never left out. */
const OPTIONAL = ["pii-en", "ner-multi"];

const optionalIn = (folder: string): readonly string[] =>
  realpathSync(folder) === join(packageRoot(), "models") ? OPTIONAL : [];

/** They fill a run of the network with the longest sequences, then with the most, so wasm memory grows to its peak. */
const TRIALS = ["a ".repeat(2048), "A\n\n".repeat(2048), ...new Array<string>(254).fill("a b c d")];

/** A file whose graph was edited has no checksum, so only a run shows that it is sound. */
function blaming<T>({ name }: ModelFile, work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => {
    if (error instanceof SpanletError) throw error;
    throw new SpanletError(`${name} is damaged: it does not run (${error}). Copy or train it again.`);
  });
}

/** What a worker's models have in common. */
interface Shared {
  readonly pool: SimdPool;
  readonly store: TensorStore;
}

/** Opens a model, and returns the function that runs it and ends the check. */
async function beginCheck(
  path: string,
  { pool, store }: Shared,
  isOptional: boolean,
): Promise<() => Promise<CheckedModel>> {
  const name = servedName(path);
  const own = await openModelFile(path);
  const file = engineNameFor(own) === "simd" ? store.share(own) : own;
  requireSelfContained(file);
  refuseBase(file);
  const { model: plain, bytes: opening } = await blaming(file, openMetered(file, pool));
  const model = await withOwnRules(plain, file);
  return async () => {
    const trials = model.task === "lm" ? [TRIALS[0], `${TRIALS[0]}[MASK]${TRIALS[0]}`] : TRIALS;
    const before = wasmBytes();
    await blaming<unknown>(file, model.predictMany(trials));
    const memory = opening + wasmBytes() - before;
    const found = await rulesBeside(path);
    const ruled = found ? await applyRules(model, found.rules, found.path) : model;
    const summary = await summaryOf(name, ruled, [path], found?.path);
    return { summary, file, rules: found?.rules, memory, isOptional };
  };
}

/** The path of each model in a folder, by its name. */
async function pathsIn(folder: string, withBases: boolean): Promise<Map<string, string>> {
  const listed = await readdir(folder).catch((error: unknown) => Promise.reject(fileError(error, "read", folder)));
  // macOS leaves a `._NAME` beside each file that it copies to another file system.
  const files = listed.filter((file) => !file.startsWith(".")).sort();
  const all = files.filter((file) => MODEL_SUFFIX.test(file)).map((file) => join(folder, file));
  const served = withBases ? all : await withoutBases(all);
  const paths = new Map(served.map((path) => [basename(path).replace(MODEL_SUFFIX, ""), path]));
  if (paths.size === 0) {
    throw new SpanletError(
      `${folder} holds no .onnx file${all.length > 0 ? " that is not a base" : ""}. Write one there with \`spanlet train DATA --out FILE\`.`,
    );
  }
  refuseStrayRules(folder, files, [...paths.keys()]);
  return paths;
}

/** Opens and runs the models in a folder: those named, or all of them if none is. The optional ones come last. */
export async function checkModels(folder: string, names: readonly string[]): Promise<CheckedModel[]> {
  const paths = await pathsIn(folder, names.length > 0);
  function pathOf(name: string): string {
    const path = paths.get(name);
    if (path) return path;
    const choices = [...paths.keys()].join(", ");
    throw new SpanletError(`SPANLET_MODELS names "${name}", which is not in ${folder}. Choose from: ${choices}.`);
  }
  const optional = names.length > 0 ? [] : optionalIn(folder).filter((name) => paths.has(name));
  const required = [...new Set(names.length > 0 ? names : paths.keys())].filter((name) => !optional.includes(name));
  const shared = { pool: simdPool({ cachedTokens: CACHED_TOKENS.least }), store: new TensorStore() };
  const begun: (() => Promise<CheckedModel>)[] = [];
  for (const name of required) begun.push(await beginCheck(pathOf(name), shared, false));
  // As in the worker, onnxruntime opens every model before it runs any. Its memory grows differently otherwise.
  const models: CheckedModel[] = [];
  for (const end of begun) models.push(await end());
  // Wasm memory never shrinks, so only in this order does the measure of the others hold without them.
  for (const name of optional) models.push(await (await beginCheck(pathOf(name), shared, true))());
  return models;
}
