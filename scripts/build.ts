// `npm run build` compiles all that runs. With `--package`, it starts from an empty `dist/` and adds the types.

import { execSync } from "node:child_process";
import { rmSync } from "node:fs";
import { buildKernels } from "./build-kernels.ts";
import { buildPlayground } from "./build-playground.ts";
import { bundle } from "./bundle.ts";

const forPackage = process.argv.includes("--package");

if (forPackage) rmSync("dist", { recursive: true, force: true });
await buildKernels();
await buildPlayground();
await bundle();
if (forPackage) execSync("tsc --project tsconfig.types.json", { stdio: [0, 2, 2] });
