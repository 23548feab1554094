// The build step writes the module that this describes, from the files in `models/`.

import type { ServedModel } from "./catalog.ts";

export const models: readonly ServedModel[];
