import { createRequire } from "node:module";
import { dirname } from "node:path";

/** The folder of this Spanlet: a checkout, or its place in some `node_modules`. */
export const packageRoot = (): string => dirname(createRequire(import.meta.url).resolve("spanlet/package.json"));
