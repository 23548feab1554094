import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { join } from "node:path";
import { cpuSettings, firstLine, SET_UP, spanletHome, Unavailable } from "../optional.ts";
import { CUDA_LIBRARIES } from "./nvidia.ts";

const require = createRequire(import.meta.url);

const DEFAULTS = {
  TF_CPP_MIN_LOG_LEVEL: "3",
  // Given several cards, the binding uploads to the last while TensorFlow computes on the first.
  CUDA_VISIBLE_DEVICES: "0",
  // TensorFlow would otherwise take all of the card's memory.
  TF_FORCE_GPU_ALLOW_GROWTH: "true",
  // From the A100 on, products would otherwise be rounded to 10 bits, and fail the self-check.
  NVIDIA_TF32_OVERRIDE: "0",
};

/** glibc's flag for a library that stays loaded after it is closed. Node has no name for it. */
const RTLD_NODELETE = 0x1000;

/** Loads the set-up command's CUDA libraries, so that TensorFlow finds them by name with no LD_LIBRARY_PATH. */
function loadCuda(): void {
  for (const path of CUDA_LIBRARIES.map((name) => join(spanletHome(), "cuda/lib", name)).filter(existsSync)) {
    try {
      process.dlopen({ exports: {} }, path, constants.dlopen.RTLD_LAZY | RTLD_NODELETE);
    } catch (error) {
      // Node loads the library and then complains that it is not an addon.
      if (!firstLine(error).includes("did not self-register")) throw error;
    }
  }
}

/** Makes a package that is installed elsewhere use our tfjs, so that there is one engine and one `Tensor` class. */
function shareTfjs(entry: string): void {
  for (const name of ["@tensorflow/tfjs-core", "@tensorflow/tfjs-layers", "@tensorflow/tfjs-backend-cpu"]) {
    require(name);
    require.cache[createRequire(entry).resolve(name)] = require.cache[require.resolve(name)];
  }
}

/** tfjs-node calls two functions that Node 23 removed. */
function restoreUtil(): void {
  const util = require("node:util") as Record<string, unknown>;
  util.isNullOrUndefined = (value: unknown): boolean => value === null || value === undefined;
  util.isArray = Array.isArray;
}

/** Loads tfjs-node-gpu, which registers its backend. */
export function loadBinding(entry: string): void {
  for (const [name, value] of Object.entries(DEFAULTS)) process.env[name] ??= value;
  try {
    loadCuda();
    shareTfjs(entry);
    restoreUtil();
    require(entry);
  } catch (error) {
    const settings = cpuSettings();
    const fix =
      existsSync(settings) && !process.env.LD_PRELOAD
        ? `Run "source ${settings}" first.`
        : `Run "${SET_UP} tensorflow".`;
    throw new Unavailable(`its library does not load: ${firstLine(error)}`, fix);
  }
}
