export type { Engine } from "./engines/engine.ts";
export { SpanletError } from "./errors.ts";
export { type LoadOptions, loadModel } from "./load.ts";
export type * from "./model.ts";
export { type Mapping, type RestoreOptions, Restorer, restore, restoreStream } from "./redaction/restore.ts";
export { type Redaction, type SelectOptions, selectEntities, withRules } from "./rules/index.ts";
export type { OffsetUnit } from "./text/offsets.ts";
