import { Hono } from "hono/tiny";
import type { ServedModel } from "../../catalog.ts";
import type { AppContext, AppEnv } from "../../http/context.ts";
import { refusal } from "../../http/errors.ts";
import { jsonReply } from "../../http/json-reply.ts";
import { limitTexts } from "../../http/limits.ts";
import { jsonBody } from "../../middleware/json-body.ts";
import { modelNamed } from "../../middleware/named-model.ts";
import { analyze, checkLanguage, supportedTypes } from "./analyze.ts";
import { anonymize } from "./anonymize.ts";
import { type AnalyzeRequest, analyzeRequest, anonymizeRequest } from "./request.ts";

async function taggerOf(c: AppContext) {
  const model = await c.get("served").open();
  if (model.task === "ner") return model;
  throw refusal(422, "Presidio's routes need a tagger, and this model is not one. Use pii-en.");
}

async function analyzed(c: AppContext, request: AnalyzeRequest): Promise<Response> {
  const { text, correlation_id } = request;
  const texts = [text].flat();
  limitTexts(c, texts.length);
  const results = await analyze(await taggerOf(c), texts, request);
  if (correlation_id) c.header("X-Correlation-Id", correlation_id);
  return jsonReply(c, typeof text === "string" ? results[0] : results);
}

/** Presidio's analyser and anonymiser are two services. Both have the base URL `/presidio/NAME` here. */
export function presidioRoutes(models: readonly ServedModel[]) {
  const named = modelNamed(models, "/presidio");
  return new Hono<AppEnv>()
    .get("/:name/health", named, (c) => c.json({ status: "ok" }))
    .get("/:name/supportedentities", named, async (c) => {
      const { labels, about } = await taggerOf(c);
      checkLanguage(c.req.query("language"), about?.language);
      return c.json(supportedTypes(labels));
    })
    .post("/:name/analyze", named, jsonBody(analyzeRequest), (c) => analyzed(c, c.req.valid("json")))
    .post("/:name/anonymize", named, jsonBody(anonymizeRequest), async (c) =>
      jsonReply(c, await anonymize(c.req.valid("json"))),
    );
}
