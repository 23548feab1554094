import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { glob } from "tinyglobby";
import type { ModelSummary } from "../../edge/index.ts";
import { SpanletError } from "../../shared/errors.ts";
import { isBase } from "../../shared/file/base.ts";
import type { Model } from "../../shared/model.ts";
import { type Opened, openModelFile, openWithSources } from "../../trainer/loading/open-model.ts";
import { bundledNames } from "../../trainer/system/bundled.ts";
import { folderOf, HUB, partsOf } from "../../trainer/transformers/names.ts";

export interface Entry extends Pick<Opened, "model" | "heavy"> {
  readonly summary: ModelSummary;
}

/** What can go into a URL as it is. */
export const URL_NAME = /^\w[\w.-]*$/;

/** Of the files laid end to end. */
async function hashOf(paths: readonly string[]): Promise<string> {
  const hash = createHash("sha256");
  for (const path of paths) for await (const chunk of createReadStream(path)) hash.update(chunk);
  return `sha256:${hash.digest("hex")}`;
}

/** What `GET /v1/models` says of a model that was read from `paths`, and from the rules at `rules`. */
export async function summaryOf(
  name: string,
  model: Model,
  paths: readonly string[],
  rules?: string,
): Promise<ModelSummary> {
  const { task, labels, engine, scores, about } = model;
  return {
    name,
    task,
    labels,
    ...(model.task === "ner" && { classes: model.classes, nested: model.nested }),
    can_abstain: model.canAbstain,
    engine,
    scores,
    ...about,
    hash: await hashOf(paths),
    rules_hash: rules && (await hashOf([rules])),
  };
}

/** `NAME=MODEL`, or else a model that is named after its file, folder or repository. */
function aliasOf(given: string): [name: string, source: string] {
  const alias = /^([^=]*)=(.+)$/s.exec(given);
  if (alias && !existsSync(partsOf(given)[0])) return [alias[1], alias[2]];
  const path = folderOf(given) ?? partsOf(given)[0].slice(HUB.length).replace(/@.*/, "");
  return [basename(resolve(path)).replace(/\.onnx$/i, ""), given];
}

/** A base may lie among the models that were trained from it, but is never served. */
export async function withoutBases(paths: readonly string[]): Promise<string[]> {
  const served: string[] = [];
  for (const path of paths) if (!isBase(await openModelFile(path))) served.push(path);
  return served;
}

/** What `npm start` would serve from here, or else the bundled models. */
async function usualModels(): Promise<string[]> {
  const own = await withoutBases(await glob("models/*.onnx"));
  return own.length > 0 ? own.sort() : bundledNames();
}

/** Opens every model now, so that a fault shows at the start and not in someone's request. */
export async function openEntries(given: readonly string[]): Promise<Entry[]> {
  const sources = new Map<string, string>();
  for (const [name, source] of (given.length > 0 ? given : await usualModels()).map(aliasOf)) {
    const fix = `Give it another, as in NAME=${source}`;
    if (!URL_NAME.test(name)) {
      throw new SpanletError(`The name "${name}" goes into a URL. ${fix}, of A-Z, a-z, digits, "_", "-" and ".".`);
    }
    if (sources.has(name)) throw new SpanletError(`The name "${name}" of ${source} is taken. ${fix}.`);
    sources.set(name, source);
  }
  const entries: Entry[] = [];
  for (const [name, source] of sources) {
    const { model, paths, rules, heavy } = await openWithSources(source);
    entries.push({ model, heavy, summary: await summaryOf(name, model, paths, rules?.path) });
  }
  return entries;
}
