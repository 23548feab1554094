// `spanlet init --worker`: a project of the user's own, which deploys whatever is in its `models/`.

import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { SpanletError } from "../../shared/errors.ts";
import { hashOf } from "../../shared/hashing/hash.ts";
import { requireSelfContained } from "../../shared/load.ts";
import { openModelFile } from "../../trainer/loading/open-model.ts";
import { RULES_SUFFIX, rulesBeside } from "../../trainer/loading/rules-file.ts";
import { pathOf } from "../../trainer/system/bundled.ts";
import { commit, readWhole, stage } from "../../trainer/system/files.ts";
import { packageRoot } from "../../trainer/system/package-root.ts";
import type { StagedFile } from "../../trainer/system/staged-file.ts";
import { MODEL_SUFFIX, servedName } from "./names.ts";
import { packSelf, TARBALL } from "./pack.ts";

type Files = Map<string, string | Uint8Array>;

const WORKER = `import { createApp } from "spanlet/edge";
// Wrangler's build step writes this module, from the files in models/.
import * as deployment from "./.spanlet/models.js";

// What your other workers call through a service binding.
export { Models } from "./.spanlet/models.js";

export default createApp(deployment);
`;

const CARD_SUFFIX = ".md";

const IGNORED = ["node_modules/", ".wrangler/", ".spanlet/", ".dev.vars*", ".env*", "*.run/"];

/** Cloudflare takes up to 63 lower-case letters, digits and dashes. */
export const workerName = (folder: string): string =>
  basename(resolve(folder))
    .toLowerCase()
    .slice(0, 63)
    .match(/[a-z0-9]+/g)
    ?.join("-") ?? manifest.name;

/** A current wrangler needs Node 22.19. Spanlet's own is the last for Node 20, and its dependencies have advisories. */
export function wranglerFor(node: string): string {
  const [major, minor] = node.split(".").map(Number);
  return major > 22 || (major === 22 && minor >= 19) ? "^4.173.0" : manifest.devDependencies.wrangler;
}

const textOf = async (path: string): Promise<string> => (existsSync(path) ? (await readWhole(path)).toString() : "");

/** Spanlet's own settings, for another worker. Workers of one account share a rate limit whose id they share. */
async function wranglerSettings(name: string): Promise<string> {
  let id = (hashOf(0, Buffer.from(name)) >>> 0) % 1e8;
  return (await textOf(join(packageRoot(), "wrangler.toml")))
    .replaceAll("docs/", "node_modules/spanlet/$&")
    .replace(/^name = .*/m, `name = "${name}"`)
    .replace(/^main = .*/m, 'main = "worker.ts"')
    .replace(/^namespace_id = .*/gm, () => `namespace_id = "${++id}"`);
}

/** Adds what the worker needs to the folder's `package.json`, and changes nothing that is there. */
async function packageFiles(folder: string, name: string): Promise<Files> {
  const path = join(folder, "package.json");
  let own: Partial<Record<"scripts" | "dependencies" | "devDependencies", Record<string, string>>>;
  try {
    own = JSON.parse((await textOf(path)) || JSON.stringify({ name, private: true, type: "module" }));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new SpanletError(`${path} is not JSON (${error.message}). Correct it, or choose another folder.`);
  }
  const files: Files = new Map();
  const installed = { ...own.dependencies, ...own.devDependencies };
  own.scripts = { start: manifest.scripts.start, "build:worker": "spanlet build", ...own.scripts };
  // No registry has Spanlet, so the project carries the one that made it.
  if (!installed.spanlet) {
    own.dependencies = { ...own.dependencies, spanlet: `file:vendor/${TARBALL}` };
    files.set(`vendor/${TARBALL}`, await packSelf());
  }
  if (!installed.wrangler)
    own.devDependencies = { ...own.devDependencies, wrangler: wranglerFor(process.versions.node) };
  return files.set("package.json", `${JSON.stringify(own, null, 2)}\n`);
}

/** Each model with its rules and its card, which holds its licence and credits. A project with no model would not start, so it gets a bundled one. */
async function modelFiles(folder: string, models: readonly string[]): Promise<Files> {
  const present = existsSync(folder) && readdirSync(folder).some((file) => MODEL_SUFFIX.test(file));
  const files: Files = new Map();
  for (const model of models.length > 0 || present ? models : ["ner-en"]) {
    const file = await openModelFile(model);
    requireSelfContained(file);
    const stem = `models/${servedName(model)}`;
    if (files.has(`${stem}.onnx`)) throw new SpanletError(`Two of the models would be ${stem}.onnx. Rename ${model}.`);
    files.set(`${stem}.onnx`, file.bytes);
    const rules = await rulesBeside(pathOf(model));
    if (rules) files.set(stem + RULES_SUFFIX, rules.bytes);
    const card = pathOf(model).replace(MODEL_SUFFIX, "") + CARD_SUFFIX;
    if (existsSync(card)) files.set(stem + CARD_SUFFIX, await readWhole(card));
  }
  return files;
}

/** Writes the project, with copies of `models`, and returns the names of its files. On an error it writes nothing. */
export async function writeProject(folder: string, models: readonly string[], force = false): Promise<string[]> {
  const name = workerName(folder);
  const whole: Files = new Map([
    ["worker.ts", WORKER],
    ["wrangler.toml", await wranglerSettings(name)],
    ...(await modelFiles(join(folder, "models"), models)),
  ]);
  for (const [file, content] of force ? [] : whole) {
    const path = join(folder, file);
    if (existsSync(path) && !(await readWhole(path)).equals(Buffer.from(content))) {
      throw new SpanletError(`${path} exists. Pass --force to replace it, or choose another folder.`);
    }
  }
  const ignored = (await textOf(join(folder, ".gitignore"))).split(/\r?\n/);
  const ignoring = [...ignored, ...IGNORED.filter((line) => !ignored.includes(line))].join("\n").trim();
  const files: Files = new Map([...whole, ...(await packageFiles(folder, name)), [".gitignore", `${ignoring}\n`]]);
  const staged: StagedFile[] = [];
  try {
    for (const [file, content] of files) staged.push(stage(join(folder, file), content));
    commit(staged);
  } finally {
    for (const file of staged) file.discard();
  }
  return [...files.keys()];
}
