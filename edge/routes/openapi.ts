import * as z from "zod/mini";
import { MODEL_HASH } from "../catalog.ts";
import { modelList, modelSummary, predictReply, tokenEvent } from "../schemas/replies.ts";
import { completionRequest, inferenceRequest } from "./hf/request.ts";
import { tasksRequest } from "./label-studio/routes.ts";
import { analyzeRequest, anonymizeRequest } from "./presidio/request.ts";
import { predictRequest } from "./v1/request.ts";

interface Operation {
  readonly route: `${"get" | "post"} /${string}`;
  readonly operationId: string;
  readonly summary: string;
  readonly needsNoKey?: boolean;
  /** The schema that checks the body. */
  readonly request?: z.ZodMiniType;
  /** Another tool's format is left to that tool's own documents. */
  readonly reply?: z.ZodMiniType;
  readonly event?: z.ZodMiniType;
}

const status = () => z.object({ status: z.string() });

/** A function, so that start-up builds no schema. */
const operations = (): readonly Operation[] => [
  {
    route: "get /health",
    operationId: "health",
    summary: "Whether the worker is up. Needs no key.",
    needsNoKey: true,
    reply: status(),
  },
  {
    route: "get /v1/models",
    operationId: "listModels",
    summary: "The models that this worker serves.",
    reply: modelList,
  },
  { route: "get /v1/models/{name}", operationId: "getModel", summary: "One of them.", reply: modelSummary },
  {
    route: "post /v1/models/{name}",
    operationId: "predict",
    summary: 'Runs a model. Send one of "text", "texts" and "tokens".',
    request: predictRequest,
    reply: predictReply,
    event: tokenEvent,
  },
  {
    route: "post /hf/{name}",
    operationId: "hfInference",
    summary: "Runs a model for Hugging Face's inference clients.",
    request: inferenceRequest,
    event: z.unknown(),
  },
  {
    route: "post /hf/{name}/text-classification",
    operationId: "hfTextClassification",
    summary: "The same, for the classes of a model that finds entities too.",
    request: inferenceRequest,
  },
  {
    route: "post /hf/{name}/v1/completions",
    operationId: "hfCompletions",
    summary: "Generates text, in the shape of OpenAI's completions.",
    request: completionRequest,
    event: z.unknown(),
  },
  {
    route: "get /label-studio/{name}/health",
    operationId: "labelStudioHealth",
    summary: "Whether the model is there.",
  },
  { route: "post /label-studio/{name}/setup", operationId: "labelStudioSetup", summary: "The model's version." },
  {
    route: "post /label-studio/{name}/webhook",
    operationId: "labelStudioWebhook",
    summary: "Does nothing.",
    needsNoKey: true,
  },
  {
    route: "post /label-studio/{name}/predict",
    operationId: "labelStudioPredict",
    summary: "Pre-labels Label Studio's tasks.",
    request: tasksRequest,
  },
  { route: "get /presidio/{name}/health", operationId: "presidioHealth", summary: "Whether the model is there." },
  {
    route: "get /presidio/{name}/supportedentities",
    operationId: "presidioEntities",
    summary: "The model's labels, under Presidio's names.",
  },
  {
    route: "post /presidio/{name}/analyze",
    operationId: "presidioAnalyze",
    summary: "Finds personal data, as Presidio's analyser does.",
    request: analyzeRequest,
  },
  {
    route: "post /presidio/{name}/anonymize",
    operationId: "presidioAnonymize",
    summary: "Replaces what was found, as Presidio's anonymiser does.",
    request: anonymizeRequest,
  },
];

function content(schema: z.ZodMiniType, type = "application/json"): object {
  const { $schema: _, ...plain } = z.toJSONSchema(schema, { io: "input" });
  return { [type]: { schema: plain } };
}

function describe(
  { route, request, reply = z.unknown(), event, needsNoKey, ...titles }: Operation,
  names: readonly string[],
): object {
  const named = route.includes("{name}");
  const hash = { description: "The digest of the model's file.", schema: { type: "string" } };
  return {
    ...titles,
    security: needsNoKey ? [] : undefined,
    parameters: named ? [{ name: "name", in: "path", required: true, schema: { type: "string", enum: names } }] : [],
    requestBody: request && { required: true, content: content(request) },
    responses: {
      200: {
        description: event ? 'The result; with "stream", an event for each token.' : "The result.",
        headers: named && !needsNoKey ? { [MODEL_HASH]: hash } : undefined,
        content: { ...content(reply), ...(event && content(event, "text/event-stream")) },
      },
      default: { description: "What is wrong, and the fix.", content: content(z.object({ error: z.string() })) },
    },
  };
}

/** The OpenAPI document, from the schemas that check requests. `base` is the path that the app is mounted at. */
export function openApiDocument(names: readonly string[], base: string): object {
  const paths: Record<string, object> = {};
  for (const operation of operations()) {
    const [method, path] = operation.route.split(" ");
    paths[path] = { ...paths[path], [method]: describe(operation, names) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Spanlet", version: "1" },
    servers: [{ url: base }],
    security: [{ bearer: [] }, { basic: [] }],
    paths,
    components: {
      securitySchemes: { bearer: { type: "http", scheme: "bearer" }, basic: { type: "http", scheme: "basic" } },
    },
  };
}
