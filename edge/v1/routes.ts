import type { TypedResponse } from "hono";
import { Hono } from "hono/tiny";
import type { Input, Model } from "../../shared/model.ts";
import { selectEntities } from "../../shared/rules/select.ts";
import { modelNamed, type ServedModel } from "../catalog.ts";
import type { AppContext, AppEnv } from "../context.ts";
import { limitTexts } from "../guards/limits.ts";
import { jsonBody } from "../json-body.ts";
import { jsonReply } from "../json-reply.ts";
import { languageResults, languageStream } from "./language.ts";
import type { PredictReply, Result } from "./replies.ts";
import { inputsOf, type PredictRequest, predictRequest, refuseUnsuited } from "./request.ts";

/** Up to this many bytes of request, a reply is small enough to write in one go, which is quicker. */
const SMALL_BODY = 1 << 14;

function resultsOf(c: AppContext, model: Model, inputs: readonly Input[], request: PredictRequest): Promise<Result[]> {
  if (model.task === "lm") return languageResults(c, model, inputs, request);
  if (model.task === "classify") return model.predictMany(inputs);
  const { offsets, min_score, labels, redact } = request;
  return selectEntities(model, inputs, { offsets, minScore: min_score, labels, redact });
}

async function predict(c: AppContext, request: PredictRequest): Promise<Response> {
  const { summary, open } = c.get("served");
  refuseUnsuited(request, summary);
  const inputs = inputsOf(request);
  limitTexts(c, inputs.length);
  const model = await open();
  if (model.task === "lm" && request.stream) return languageStream(c, model, inputs, request);

  const results = await resultsOf(c, model, inputs, request);
  const head = { model: summary.name, offsets: model.task === "ner" ? (request.offsets ?? "utf16") : undefined };
  const reply: PredictReply = request.texts ? { ...head, results } : { ...head, ...results[0] };
  return Number(c.req.header("Content-Length") ?? Number.NaN) <= SMALL_BODY ? c.json(reply) : jsonReply(c, reply);
}

/** What the typed client sees. It reads a stream from the same response's `body`. */
type Predicted = Promise<Response & TypedResponse<PredictReply, 200, "json">>;

export function v1Routes(models: readonly ServedModel[]) {
  const named = modelNamed(models);
  return new Hono<AppEnv>()
    .get("/", (c) => c.json({ models: models.map(({ summary }) => summary) }))
    .get("/:name", named, (c) => c.json(c.get("served").summary))
    .post("/:name", named, jsonBody(predictRequest), (c) => predict(c, c.req.valid("json")) as Predicted);
}
