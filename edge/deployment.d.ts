// The build step writes the module that this describes, from the files in `models/`.

import type { ServedModel } from "./catalog.ts";
import type { ModelsService } from "./entrypoint.ts";
import type { Bindings } from "./http/settings.ts";

export const models: readonly ServedModel[];
export const defaults: Bindings;
export const Models: new (...args: never[]) => ModelsService;
