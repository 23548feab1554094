export { type App, type AppOptions, createApp } from "./app.ts";
export { type ServedModel, servedModel } from "./catalog.ts";
export type { ModelsService } from "./entrypoint.ts";
export type { Bindings } from "./http/settings.ts";
export type { PredictRequest } from "./routes/v1/request.ts";
export type { ModelList, ModelSummary, PredictReply, TokenEvent } from "./schemas/replies.ts";
