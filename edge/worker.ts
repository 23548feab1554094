import { models } from "#deployment";
import { createApp } from "./app.ts";
import { warmUp } from "./warm-up.ts";

await warmUp(models);

export default createApp({ models });
