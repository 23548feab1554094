import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { ownRules } from "../../shared/rules/index.ts";
import { type CompiledRules, needsRecognisers } from "../../shared/rules/ruled-tagger.ts";
import { writeWhole } from "../../trainer/system/files.ts";
import { packageRoot } from "../../trainer/system/package-root.ts";
import { type CheckedModel, isPacked } from "./check-models.ts";
import type { Fit } from "./fit.ts";
import type { Part } from "./parts.ts";
import { TensorStore } from "./tensor-store.ts";

/** Wrangler bundles a `.bin` file as bytes. */
const BYTES = /(^tensors|\.model|\.phrases)\.bin$/;
const STORE = "tensors.bin";

const MODEL_TYPES: Readonly<Record<string, string>> = { ner: "Tagger", classify: "Classifier", lm: "LanguageModel" };

/** `open` knows each model's type by its name. */
const typesOf = (
  models: readonly CheckedModel[],
): string => `// @ts-ignore: only a project with the Workers types has this module.
import { WorkerEntrypoint } from "cloudflare:workers";
import type { Classifier, LanguageModel, Tagger } from "spanlet";
import type { Bindings, ModelsService, ServedModel } from "spanlet/edge";
export interface ModelTypes {
${models.map(({ summary }) => `  "${summary.name}": ${MODEL_TYPES[summary.task]};`).join("\n")}
}
export const models: readonly ServedModel[];
export const defaults: Bindings;
export function open<Name extends keyof ModelTypes>(name: Name): Promise<ModelTypes[Name]>;
export class Models extends WorkerEntrypoint<Bindings> {
  predict: ModelsService["predict"];
  list: ModelsService["list"];
}
`;

const importOf = (part: Part): string =>
  `import { ${part} } from ${JSON.stringify(join(packageRoot(), "dist/parts", `${part}.js`))};`;

/**
 * Writes `models.js`, which the worker imports, and the bytes that were checked beside it. The module imports
 * only the engines that its models run on.
 */
export async function writeDeployment(
  models: readonly CheckedModel[],
  folder: string,
  { defaults = {}, cachedTokens }: Partial<Fit> = {},
): Promise<void> {
  const imports = new Set([
    'import { WorkerEntrypoint } from "cloudflare:workers";',
    ...(["openerOf", "modelsEntrypoint", "warmUp"] as const).map(importOf),
  ]);
  const files = new Map<string, Uint8Array>();
  const bytesOf = (file: string, bytes: Uint8Array): string => {
    const variable = `bytes${files.set(file, bytes).size}`;
    imports.add(`import ${variable} from "./${file}";`);
    return variable;
  };

  /** The code that wraps `tagger` in some rules. */
  function ruled(tagger: string, rules: CompiledRules, file: string): string {
    const { phrases, ...plain } = rules;
    const table = phrases.byteLength > 0 ? bytesOf(file, new Uint8Array(phrases)) : "new ArrayBuffer(0)";
    const values = [tagger, `{ ...${JSON.stringify(plain)}, phrases: ${table} }`];
    imports.add(importOf("ruledTagger"));
    if (needsRecognisers(rules)) {
      imports.add(importOf("recognisers"));
      values.push("recognisers");
    }
    return `ruledTagger(${values.join(", ")})`;
  }

  const store = new TensorStore();
  const entries = models.map((model) => {
    const { summary, file, rules } = model;
    const { name } = summary;
    const maker = isPacked(model) ? "packedModel" : "servedModel";
    imports.add(importOf(maker)).add(importOf(isPacked(model) ? "simdPool" : "onnxruntime"));
    const source = isPacked(model)
      ? `${JSON.stringify(store.add(file))}, store, pool`
      : `${bytesOf(`${name}.model.bin`, file.bytes)}, onnxruntime`;
    const values = [JSON.stringify(summary), source];
    const allRules = [ownRules(file), rules].filter((some) => some !== undefined);
    const adapted = allRules.reduce((tagger, some) => ruled(tagger, some, `${name}.phrases.bin`), "tagger");
    if (allRules.length > 0) values.push(`(tagger) => ${adapted}`);
    return `  ${maker}(${values.join(", ")}),`;
  });
  if (models.some(isPacked)) {
    files.set(STORE, store.bytes());
    imports.add(`import store from "./${STORE}";`);
  }
  // Starting onnxruntime takes far more than a request's share of CPU, so it is done in the worker's start-up time.
  const eager = models.flatMap(({ summary }, i) => (summary.engine === "simd" ? [] : `await models[${i}].open();`));

  for (const [file, bytes] of files) await writeWhole(join(folder, file), bytes);
  const lines = [
    ...imports,
    `export const defaults = ${JSON.stringify(defaults)};`,
    ...(models.some(isPacked) ? [`const pool = simdPool(${JSON.stringify({ cachedTokens })});`] : []),
    "export const models = [",
    ...entries,
    "];",
    "export const open = openerOf(models);",
    "export const Models = modelsEntrypoint(WorkerEntrypoint, { models, defaults });",
    ...eager,
    "await warmUp(models);",
  ];
  await writeWhole(join(folder, "models.js"), `${lines.join("\n")}\n`);
  await writeWhole(join(folder, "models.d.ts"), typesOf(models));
  for (const file of await readdir(folder)) if (BYTES.test(file) && !files.has(file)) await rm(join(folder, file));
}
