import { basename, dirname, isAbsolute, relative, resolve, sep } from "node:path";
import type { Command } from "commander";
import * as z from "zod";
import { SpanletError } from "../../shared/errors.ts";
import { dataOptions } from "../../trainer/data/options.ts";
import { protectExisting, protectInputs, writePieces } from "../../trainer/data/output.ts";
import { readTrainingData } from "../../trainer/run/read-data.ts";
import { kebab } from "../../trainer/settings/kebab.ts";
import { recipeText } from "../../trainer/settings/recipe-template.ts";
import { settingsSchema } from "../../trainer/settings/schema.ts";
import { allowUpdate } from "../../trainer/system/file-guard.ts";
import { workerName, writeProject } from "../deploy/project.ts";
import { addFlags, parseFlags } from "../flags.ts";

const flags = z.object({
  worker: z
    .string()
    .min(1)
    .optional()
    .meta({ title: "folder", description: "write a worker's project there, and no recipe" }),
  out: z.string().default("spanlet.toml").meta({ title: "file.toml", description: "the recipe; - prints it" }),
  force: z.boolean().optional().describe("replace files that exist"),
  ...settingsSchema.pick({ dev: true, task: true, vectors: true }).shape,
  ...dataOptions.shape,
});

async function initRecipe(
  data: string[],
  { out, force, dev, vectors, ...options }: Omit<z.output<typeof flags>, "worker">,
): Promise<void> {
  if (data.length === 0)
    throw new SpanletError("Name the data for a recipe, or give --worker FOLDER for a worker's project.");
  const printed = out === "-";
  if (!printed) {
    protectInputs([out], [...data, ...dev]);
    protectExisting([out], force);
  }
  const findings: string[] = [];
  const { task } = await readTrainingData({ ...options, data, dev, seed: 1 }, (line) => findings.push(line));
  const moved = (path: string): string =>
    isAbsolute(path) || path === "none" ? path : relative(resolve(dirname(out)), path).replaceAll(sep, "/") || ".";
  const name = printed ? "spanlet" : basename(out).replace(/\.toml$/i, "");
  const values = {
    ...options,
    task,
    data: data.map(moved),
    dev: dev.length > 0 ? dev.map(moved) : undefined,
    vectors: vectors && moved(vectors),
    out: `${name === "spanlet" ? "model" : name}.onnx`,
  };
  await writePieces(out, [recipeText(values, findings)]);
  if (!printed) console.error([...findings, `Wrote ${out}. Train with: spanlet train ${out}`].join("\n"));
}

async function initWorker(folder: string, models: string[], force?: boolean): Promise<void> {
  // An existing project is extended, so its package.json and .gitignore are both read and written.
  allowUpdate(folder);
  const files = await writeProject(folder, models, force);
  console.error(`Wrote ${files.join(", ")} in ${resolve(folder)}
The worker serves every model in models/. If you already have one named "${workerName(folder)}", change the name in wrangler.toml.
In that folder, run:
  npm install
  npm start                           # on this machine, with no key
  npx wrangler deploy
  npx wrangler secret put API_KEYS    # a deployed worker is closed until it has a key
To call it from another worker, with no key, add this to that one's wrangler.toml and use env.NLP.predict(model, { text }):
  [[services]]
  binding = "NLP"
  service = "${workerName(folder)}"
  entrypoint = "Models"`);
}

export function define(command: Command): void {
  command.argument(
    "[files...]",
    "for a recipe: data files, folders or globs. With --worker: the models to start with (default: ner-en)",
  );
  addFlags(command, flags).action(async (files: string[], given) => {
    const { worker, ...options } = parseFlags(flags, given);
    if (worker === undefined) return initRecipe(files, options);
    const idle = Object.keys(given).find((key) => key !== "worker" && key !== "force");
    if (idle) throw new SpanletError(`--${kebab(idle)} is for a recipe. Leave it out, or leave out --worker.`);
    return initWorker(worker, files, options.force);
  });
}
