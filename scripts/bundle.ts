import { existsSync, readFileSync } from "node:fs";
import { build } from "esbuild";
import { PARTS } from "../trainer/deploy/parts.ts";
import { writeWhole } from "../trainer/files.ts";

/** Each file of `dist/`, and its source. What they have in common goes into `dist/chunks/`, once. */
const ENTRIES = {
  cli: "trainer/cli/main.ts",
  index: "shared/index.ts",
  edge: "edge/index.ts",
  trainer: "trainer/index.ts",
  onnxruntime: "shared/engines/onnxruntime.ts",
  "replica-worker": "trainer/training/replica-worker.ts",
  ...Object.fromEntries(Object.entries(PARTS).map(([name, source]) => [`parts/${name}`, source])),
};

/** Writes the command and the library into `dist/`. */
export async function bundle(): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: ENTRIES,
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    packages: "external",
    // These resolve differently in Node and in Workers, so they are left to whoever imports the bundle.
    external: ["#*"],
    format: "esm",
    platform: "node",
    target: "node20",
    logLevel: "warning",
    write: false,
  });
  // A training or a test may be running from these files, so none is ever half written.
  for (const { path, text } of outputFiles) {
    if (!existsSync(path) || readFileSync(path, "utf8") !== text) await writeWhole(path, text);
  }
}
