// The deployment's module is made of the built package, so the app must be too.
import { createApp } from "spanlet/edge";
import * as deployment from "#deployment";

export { Models } from "#deployment";

export default createApp(deployment);
