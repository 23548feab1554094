import type { MiddlewareHandler } from "hono";
import type { ApplyGlobalResponse } from "hono/client";
import { requestId } from "hono/request-id";
import { basePath } from "hono/route";
import { Hono } from "hono/tiny";
import type { ServedModel } from "./catalog.ts";
import type { AppEnv } from "./http/context.ts";
import { refusal } from "./http/errors.ts";
import { reported } from "./http/failures.ts";
import { logRequest } from "./http/log.ts";
import { type Bindings, readSettings, type Settings } from "./http/settings.ts";
import { access } from "./middleware/access.ts";
import { listedOrigins } from "./middleware/cors.ts";
import { namesOf } from "./middleware/named-model.ts";
import { scopeOf } from "./middleware/rate-limit.ts";
import { hfRoutes } from "./routes/hf/routes.ts";
import { labelStudioRoutes, labelStudioWebhook } from "./routes/label-studio/routes.ts";
import { openApiDocument } from "./routes/openapi.ts";
import { playground, playgroundAfterSlash } from "./routes/playground.ts";
import { presidioRoutes } from "./routes/presidio/routes.ts";
import { v1Routes } from "./routes/v1/routes.ts";

export interface AppOptions {
  readonly models: readonly ServedModel[];
  /** Values for the variables that the worker is not given. */
  readonly defaults?: Bindings;
}

const NO_BINDINGS: Bindings = {};

/** Reads the settings, once for each isolate, and does what they ask around a request. */
function configured(defaults?: Bindings): MiddlewareHandler<AppEnv> {
  const known = new WeakMap<Bindings, Settings>();
  return async (c, next) => {
    const env = c.env ?? NO_BINDINGS;
    let settings = known.get(env);
    if (!settings) {
      settings = await readSettings({ ...defaults, ...env });
      known.set(env, settings);
    }
    c.set("settings", settings);
    try {
      if (settings.origins.length === 0) await next();
      else c.res = (await listedOrigins(c, next)) ?? c.res;
    } finally {
      c.get("lease")?.release();
    }
    if (settings.log === "requests" && c.res.status < 500) logRequest(c);
  };
}

/**
 * The API as a Hono app: a worker's default export, or a part of another app.
 *
 * ```ts
 * export default new Hono().route("/nlp", createApp({ models }));
 * ```
 */
export function createApp({ models, defaults }: AppOptions) {
  return new Hono<AppEnv>()
    .onError((thrown, c) => {
      const { status, body } = reported(c, thrown);
      return c.json(body, status);
    })
    .notFound(() => {
      throw refusal(
        404,
        "There is no such route. To run a model, POST to /v1/models/NAME. GET /openapi.json lists the rest.",
      );
    })
    .use(requestId(), configured(defaults))
    .get("/health", (c) => c.json({ status: "ok" }))
    .get("/", playground)
    .get("/*", playgroundAfterSlash)
    .post("/label-studio/:name/webhook", labelStudioWebhook)
    .use(access(scopeOf(models)))
    .get("/openapi.json", (c) => c.json(openApiDocument(namesOf(c, models), basePath(c))))
    .route("/v1/models", v1Routes(models))
    .route("/hf", hfRoutes(models))
    .route("/label-studio", labelStudioRoutes(models))
    .route("/presidio", presidioRoutes(models));
}

/** For Hono's typed client: `hc<App>(url)`. */
export type App = ApplyGlobalResponse<
  ReturnType<typeof createApp>,
  Record<400 | 401 | 403 | 404 | 413 | 422 | 429 | 500 | 502 | 504, { json: { error: string } }>
>;
