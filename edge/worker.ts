import { models } from "#deployment";
import { createApp } from "./app.ts";

export default createApp({ models });
