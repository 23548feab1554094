import type { MiddlewareHandler } from "hono";
import type { Engine } from "../shared/engines/engine.ts";
import { readModelFile } from "../shared/file/model-file.ts";
import { createModel } from "../shared/load.ts";
import type { Model } from "../shared/model.ts";
import type { AppEnv } from "./context.ts";
import { quoted, refusal } from "./errors.ts";
import type { ModelSummary } from "./v1/replies.ts";

export interface ServedModel {
  /** The build works it out, so that listing models opens none. */
  readonly summary: ModelSummary;
  /** Gives the same model on every call. */
  open(): Promise<Model>;
}

export const MODEL_HASH = "X-Model-Hash";
export const RULES_HASH = "X-Rules-Hash";

/** A model that is opened at its first use. `adapt` may wrap it, as rules do. */
export function servedModel(
  summary: ModelSummary,
  bytes: ArrayBuffer | Uint8Array,
  engine: Engine,
  adapt: (model: Model) => Model | Promise<Model> = (model) => model,
): ServedModel {
  let opened: Promise<Model> | undefined;
  async function open(): Promise<Model> {
    const file = readModelFile(bytes, summary.name);
    return adapt(createModel(file, await engine.open(file)));
  }
  return { summary, open: () => (opened ??= open()) };
}

/** Finds the model that the path's `:name` stands for, and puts its hash on the reply. */
export function modelNamed(models: readonly ServedModel[]): MiddlewareHandler<AppEnv> {
  const byName = new Map(models.map((model) => [model.summary.name, model]));
  return (c, next) => {
    const name = c.req.param("name") ?? "";
    const served = byName.get(name);
    if (!served) throw refusal(404, `There is no model ${quoted(name)}. Use one of: ${[...byName.keys()].join(", ")}.`);
    c.set("served", served);
    c.header(MODEL_HASH, served.summary.hash);
    if (served.summary.rules_hash) c.header(RULES_HASH, served.summary.rules_hash);
    return next();
  };
}
