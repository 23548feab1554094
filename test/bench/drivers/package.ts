// One model through the library of a built package, which may be an earlier version.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { serve } from "./serve.ts";

const [root, file] = process.argv.slice(2);
const library: typeof import("../../../shared/index.ts") = await import(
  pathToFileURL(join(root, "dist/index.js")).href
);
const model = await library.loadModel(readFileSync(file));

await serve({
  async each(texts: string[]) {
    for (const text of texts) await model.predict(text, { seed: 1 });
  },
  async batched(texts: string[]) {
    await model.predictMany(texts);
  },
});
