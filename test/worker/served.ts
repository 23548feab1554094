// What several test files need and takes seconds to make. They share it, so they must not change it.

import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdtempSync, renameSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { globSync } from "tinyglobby";

/** Imported only when it is needed, since it loads TensorFlow.js. */
const FIXTURE = new URL("../fixtures/tiny-models.ts", import.meta.url).href;

const TRAINING = ["{shared,trainer,test/fixtures}/**/*.ts", "test/worker/served.ts", "package*.json"];
const BUNDLING = [...TRAINING, "{edge,scripts}/**", "test/worker/workerd.ts", "wrangler.toml"];

const RULES = [
  { label: "PRODUCT", phrases: ["Spanlet Pro"] },
  { label: "ORDER", regex: "ORD-\\d{4}" },
];

/** A temporary folder that is made again whenever one of its sources has changed. */
async function cached(sources: string[], make: () => Promise<string>): Promise<string> {
  const times = globSync(sources, { ignore: ["**/build/**", "**/*.test.ts"] })
    .sort()
    .map((path) => statSync(path).mtimeMs);
  const folder = join(tmpdir(), `spanlet-${createHash("sha256").update(`${process.cwd()} ${times}`).digest("hex")}`);
  const made = existsSync(folder) ? folder : await make();
  // Another test file may have got there first.
  if (!existsSync(folder)) renameSync(made, folder);
  return folder;
}

/** A folder with `tagger`, `classifier`, `writer`, and `ruled`, which is the tagger with rules. */
export const tinyModels = (): Promise<string> =>
  cached(TRAINING, async () => {
    const { tinyModel } = await import(FIXTURE);
    const folder = mkdtempSync(join(tmpdir(), "spanlet-"));
    for (const [name, task] of Object.entries({ tagger: "ner", classifier: "classify", writer: "lm" })) {
      copyFileSync((await tinyModel(task)).path, join(folder, `${name}.onnx`));
    }
    copyFileSync(join(folder, "tagger.onnx"), join(folder, "ruled.onnx"));
    writeFileSync(join(folder, "ruled.rules.jsonl"), RULES.map((rule) => `${JSON.stringify(rule)}\n`).join(""));
    return folder;
  });

/** What `wrangler deploy` makes of those. */
export const usualBundle = (): Promise<string> =>
  cached(BUNDLING, async () => (await import("./workerd.ts")).bundleWorker({ models: await tinyModels() }));
