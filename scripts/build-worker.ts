// Wrangler's build step: it checks every model in `models/` and writes the module that hands them to the worker.

import { SpanletError } from "../shared/errors.ts";
import { buildKernels } from "./build-kernels.ts";
import { buildPlayground } from "./build-playground.ts";
import { megabytes, memoryNeeded } from "./worker/fit.ts";

const { SPANLET_MODELS = "", SPANLET_MODELS_DIR = "models", SPANLET_BUILD_DIR = "edge/build/deployment" } = process.env;

await buildKernels();
await buildPlayground();

// These run the kernels, so they can be loaded only now.
const { checkModels } = await import("./worker/check-models.ts");
const { writeDeployment } = await import("./worker/write-deployment.ts");

try {
  const models = await checkModels(SPANLET_MODELS_DIR, SPANLET_MODELS.match(/[^\s,]+/g) ?? []);
  // A laptop has no Worker's limits, so `wrangler dev` serves whatever is there.
  const memory = process.env.WRANGLER_COMMAND === "dev" ? undefined : memoryNeeded(models);
  await writeDeployment(models, SPANLET_BUILD_DIR);
  for (const { summary } of models) console.log(`${summary.name}: ${summary.task}, on ${summary.engine}`);
  if (memory) console.log(`At most ${megabytes(memory)} of memory.`);
} catch (error) {
  if (!(error instanceof SpanletError)) throw error;
  console.error(`error: ${error.message}`);
  process.exitCode = 2;
}
