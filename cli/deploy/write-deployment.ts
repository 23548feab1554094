import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { CompiledRules } from "../../shared/rules/ruled-tagger.ts";
import { writeWhole } from "../../trainer/system/files.ts";
import { packageRoot } from "../../trainer/system/package-root.ts";
import { type CheckedModel, isPacked } from "./check-models.ts";
import type { Defaults } from "./fit.ts";
import type { Part } from "./parts.ts";
import { TensorStore } from "./tensor-store.ts";

/** Wrangler bundles a `.bin` file as bytes. */
const BYTES = /(^tensors|\.model|\.phrases)\.bin$/;
const STORE = "tensors.bin";

const TYPES = `import type { Bindings, ServedModel } from "spanlet/edge";
export const models: readonly ServedModel[];
export const defaults: Bindings;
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
  defaults: Defaults = {},
): Promise<void> {
  const imports = new Set([importOf("warmUp")]);
  const files = new Map<string, Uint8Array>();
  const bytesOf = (file: string, bytes: Uint8Array): string => {
    const variable = `bytes${files.set(file, bytes).size}`;
    imports.add(`import ${variable} from "./${file}";`);
    return variable;
  };

  function adapterOf(name: string, { actions, phrases, regexes }: CompiledRules): string {
    imports.add(importOf("ruledTagger"));
    const table = bytesOf(`${name}.phrases.bin`, new Uint8Array(phrases));
    const rules = `{ ...${JSON.stringify({ actions, regexes })}, phrases: ${table} }`;
    return `(tagger) => ruledTagger(tagger, ${rules})`;
  }

  const store = new TensorStore();
  const entries = models.map((model) => {
    const { summary, file, rules } = model;
    const { name, engine } = summary;
    const maker = isPacked(model) ? "packedModel" : "servedModel";
    imports.add(importOf(maker)).add(importOf(engine as Part));
    const source = isPacked(model)
      ? `${JSON.stringify(store.add(file))}, store`
      : bytesOf(`${name}.model.bin`, file.bytes);
    const values = [JSON.stringify(summary), source, engine];
    if (rules) values.push(adapterOf(name, rules));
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
    "export const models = [",
    ...entries,
    "];",
    ...eager,
    "await warmUp(models);",
  ];
  await writeWhole(join(folder, "models.js"), `${lines.join("\n")}\n`);
  await writeWhole(join(folder, "models.d.ts"), TYPES);
  for (const file of await readdir(folder)) if (BYTES.test(file) && !files.has(file)) await rm(join(folder, file));
}
