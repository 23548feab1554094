import type { MiddlewareHandler } from "hono";
import { routePath } from "hono/route";
import { MODEL_HASH, RULES_HASH, type ServedModel } from "../catalog.ts";
import { forward } from "../forwarding/forward.ts";
import { forwardedNames, upstreamOf } from "../forwarding/upstream.ts";
import type { AppContext, AppEnv } from "../http/context.ts";
import { noSuchModel, refusal } from "../http/errors.ts";

/** The worker's own models come first, so one of them hides a forwarded model of its name. */
export const namesOf = (c: AppContext, models: readonly ServedModel[]): string[] => [
  ...new Set([...models.map(({ summary }) => summary.name), ...forwardedNames(c)]),
];

/**
 * Finds the model that the path's `:name` stands for, and puts its hash on the reply; or forwards the request.
 * `prefix` is what comes before the name in the app's own routes.
 */
export function modelNamed(models: readonly ServedModel[], prefix: string): MiddlewareHandler<AppEnv> {
  const byName = new Map(models.map((model) => [model.summary.name, model]));
  return (c, next) => {
    const name = c.req.param("name") ?? "";
    const served = byName.get(name);
    if (!served) {
      const names = namesOf(c, models);
      if (!names.includes(name)) throw refusal(404, noSuchModel(name, names));
      return forward(c, upstreamOf(c), `${prefix}/${name}${routePath(c).split("/:name").at(-1)}`);
    }
    c.set("served", served);
    c.header(MODEL_HASH, served.summary.hash);
    if (served.summary.rules_hash) c.header(RULES_HASH, served.summary.rules_hash);
    return next();
  };
}
