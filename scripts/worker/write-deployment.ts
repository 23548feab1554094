import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { CompiledRules } from "../../shared/rules/read.ts";
import { writeWhole } from "../../trainer/files.ts";
import type { CheckedModel } from "./check-models.ts";

const ENGINES: Readonly<Record<string, string>> = {
  simd: "shared/engines/simd/index.ts",
  onnxruntime: "shared/engines/onnxruntime.ts",
};

/** Wrangler bundles a `.bin` file as bytes. */
const PART = /\.(model|phrases)\.bin$/;

const importOf = (name: string, source: string): string =>
  `import { ${name} } from ${JSON.stringify(fileURLToPath(new URL(`../../${source}`, import.meta.url)))};`;

/**
 * Writes `models.js`, which `edge/worker.ts` imports, and the bytes that were checked beside it. The module imports
 * only the engines that its models run on.
 */
export async function writeDeployment(models: readonly CheckedModel[], folder: string): Promise<void> {
  const imports = new Set([importOf("servedModel", "edge/catalog.ts")]);
  const parts = new Map<string, Uint8Array>();
  const bytesOf = (file: string, bytes: Uint8Array): string => {
    const variable = `bytes${parts.set(file, bytes).size}`;
    imports.add(`import ${variable} from "./${file}";`);
    return variable;
  };

  function adapterOf(name: string, { actions, phrases, regexes }: CompiledRules): string {
    imports.add(importOf("ruledTagger", "shared/rules/ruled-tagger.ts"));
    if (regexes.length > 0) imports.add(importOf("regexFinder", "shared/rules/regex.ts"));
    const table = bytesOf(`${name}.phrases.bin`, new Uint8Array(phrases));
    const rules = `{ ...${JSON.stringify({ actions, regexes })}, phrases: ${table} }`;
    return `(tagger) => ruledTagger(tagger, ${rules}${regexes.length > 0 ? ", regexFinder" : ""})`;
  }

  const entries = models.map(({ summary, file, rules }) => {
    const { name, engine } = summary;
    imports.add(importOf(engine, ENGINES[engine]));
    const values = [JSON.stringify(summary), bytesOf(`${name}.model.bin`, file.bytes), engine];
    if (rules) values.push(adapterOf(name, rules));
    return `  servedModel(${values.join(", ")}),`;
  });
  // Starting onnxruntime takes far more than a request's share of CPU, so it is done in the worker's start-up time.
  const eager = models.flatMap(({ summary }, i) => (summary.engine === "simd" ? [] : `await models[${i}].open();`));

  for (const [file, bytes] of parts) await writeWhole(join(folder, file), bytes);
  const lines = [...imports, "export const models = [", ...entries, "];", ...eager];
  await writeWhole(join(folder, "models.js"), `${lines.join("\n")}\n`);
  for (const file of await readdir(folder)) if (PART.test(file) && !parts.has(file)) await rm(join(folder, file));
}
