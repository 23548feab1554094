import { Hono } from "hono/tiny";
import { asClassifier } from "../../../shared/heads/classes/answers.ts";
import { MASK } from "../../../shared/heads/language/fill-mask.ts";
import type { Classifier, Model } from "../../../shared/model.ts";
import type { ServedModel } from "../../catalog.ts";
import type { AppContext, AppEnv } from "../../http/context.ts";
import { refusal } from "../../http/errors.ts";
import { jsonReply } from "../../http/json-reply.ts";
import { limitCopies, limitGeneration, limitTexts } from "../../http/limits.ts";
import { MEMORY_PER_ITEM, reserveScores, reserveWork } from "../../http/memory.ts";
import { jsonBody } from "../../middleware/json-body.ts";
import { modelNamed } from "../../middleware/named-model.ts";
import { fillMasks } from "./fill-mask.ts";
import { answerQuestions } from "./question-answering.ts";
import {
  type CompletionRequest,
  completionRequest,
  type InferenceRequest,
  inferenceRequest,
  listOf,
} from "./request.ts";
import { classifyTexts } from "./text-classification.ts";
import { complete, generateTexts } from "./text-generation.ts";
import { classifyTokens } from "./token-classification.ts";

function classesOf(model: Model): Classifier {
  const classifier = asClassifier(model);
  if (classifier) return classifier;
  throw refusal(422, 'This model has no classes. Leave "/text-classification" out of the URL, or use a classifier.');
}

/** The clients name no task, so the model and its input decide. `view` may choose one of a model's heads. */
async function infer(c: AppContext, request: InferenceRequest, view?: (model: Model) => Model): Promise<Response> {
  const texts = [request.inputs].flat();
  const parameters = request.parameters ?? {};
  limitTexts(c, texts.length);
  await reserveScores(c, texts.length);
  const model = await c.get("served").open().then(view);
  const oneOrEach = (results: readonly unknown[]): Response =>
    jsonReply(c, Array.isArray(request.inputs) ? results : results[0]);

  if (model.task === "qa") return oneOrEach(await answerQuestions(model, request));
  if (!texts.every((text) => typeof text === "string")) {
    throw refusal(422, 'This model answers no questions. Send "inputs" as a string, or use a model with the task qa.');
  }
  if (model.task === "ner") return oneOrEach(await classifyTokens(model, texts, parameters));
  // Both clients read a single text's labels from inside a list.
  if (model.task === "classify") return jsonReply(c, await classifyTexts(model, texts, parameters));
  const masked = parameters.targets || texts.some((text) => text.includes(MASK));
  if (model.task === "summarize" || (model.task === "lm" && (request.stream || !masked))) {
    return generateTexts(c, model, texts, request);
  }
  const fills = parameters.top_k ?? 0;
  limitGeneration(c, fills * texts.length);
  limitCopies(c, fills * texts.join("").length);
  await reserveWork(c, MEMORY_PER_ITEM * fills * texts.length);
  return oneOrEach(await fillMasks(model, texts, parameters));
}

async function completions(c: AppContext, request: CompletionRequest): Promise<Response> {
  limitTexts(c, listOf(request.prompt).length);
  const model = await c.get("served").open();
  if ("pieces" in model) return complete(c, model, request);
  throw refusal(422, "This model does not write text. GET /v1/models lists those that do, with the task lm.");
}

export function hfRoutes(models: readonly ServedModel[]) {
  const named = modelNamed(models, "/hf");
  return new Hono<AppEnv>()
    .post("/:name", named, jsonBody(inferenceRequest), (c) => infer(c, c.req.valid("json")))
    .post("/:name/text-classification", named, jsonBody(inferenceRequest), (c) =>
      infer(c, c.req.valid("json"), classesOf),
    )
    .post("/:name/v1/completions", named, jsonBody(completionRequest), (c) => completions(c, c.req.valid("json")));
}
