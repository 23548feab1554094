export { type App, type AppOptions, createApp } from "./app.ts";
export { type ServedModel, servedModel } from "./catalog.ts";
export type { Bindings } from "./settings.ts";
export type { ModelSummary, PredictReply, TokenEvent } from "./v1/replies.ts";
export type { PredictRequest } from "./v1/request.ts";
