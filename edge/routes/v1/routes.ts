import type { TypedResponse } from "hono";
import { Hono } from "hono/tiny";
import type { ServedModel } from "../../catalog.ts";
import { listModels } from "../../forwarding/listing.ts";
import { SMALL_BODY } from "../../http/body.ts";
import type { AppContext, AppEnv } from "../../http/context.ts";
import { jsonReply } from "../../http/json-reply.ts";
import { limitTexts } from "../../http/limits.ts";
import { reserveScores } from "../../http/memory.ts";
import { jsonBody } from "../../middleware/json-body.ts";
import { modelNamed } from "../../middleware/named-model.ts";
import type { PredictReply, Result } from "../../schemas/replies.ts";
import { answerWithText } from "./language.ts";
import { inputsOf, isTextAlone, type PredictRequest, predictRequest, refuseUnsuited } from "./request.ts";
import { listed, resultsOf } from "./results.ts";

async function predict(c: AppContext, request: PredictRequest): Promise<Response> {
  const { summary, open } = c.get("served");
  refuseUnsuited(request, summary);
  const inputs = inputsOf(request);
  limitTexts(c, inputs.length);
  const manyScores = reserveScores(c, inputs.length);
  if (manyScores) await manyScores;
  const model = await open();
  const { offsets = "utf16", texts } = request;
  const head = { model: summary.name, offsets: model.task === "ner" || model.task === "qa" ? offsets : undefined };
  const replyOf = (results: Result[]): PredictReply => ({
    ...head,
    ...(texts ? listed(results, request) : results[0]),
  });
  if (model.task !== "ner" && model.task !== "classify" && model.task !== "qa") {
    return answerWithText(c, model, inputs, request, replyOf);
  }

  const reply = replyOf(await resultsOf(model, inputs, request));
  // A short reply is quicker to write in one go.
  const isShort = !manyScores && Number(c.req.header("Content-Length") ?? Number.NaN) <= SMALL_BODY;
  return isShort ? c.json(reply) : jsonReply(c, reply);
}

/** What the typed client sees. It reads a stream from the same response's `body`. */
type Predicted = Promise<Response & TypedResponse<PredictReply, 200, "json">>;

export function v1Routes(models: readonly ServedModel[]) {
  const named = modelNamed(models, "/v1/models");
  return new Hono<AppEnv>()
    .get("/", async (c) => c.json(await listModels(c, models)))
    .get("/:name", named, (c) => c.json(c.get("served").summary))
    .post("/:name", named, jsonBody(predictRequest, isTextAlone), (c) => predict(c, c.req.valid("json")) as Predicted);
}
