import { build } from "esbuild";
import { buildKernels } from "./build-kernels.ts";
import { buildPlayground } from "./build-playground.ts";

await buildKernels();
await buildPlayground();

await build({
  entryPoints: {
    cli: "trainer/cli/main.ts",
    edge: "edge/index.ts",
    index: "shared/index.ts",
    onnxruntime: "shared/engines/onnxruntime.ts",
    "replica-worker": "trainer/training/replica-worker.ts",
  },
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
});
