import { existsSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "./package-root.ts";

const SERVED = ["ner-en", "ner-ru", "ner-multi", "pii-en", "sentiment-en", "lm-en"];

const BASES = ["base-en", "base-multi"];

const bundledPath = (name: string): string => join(packageRoot(), "models", `${name}.onnx`);

const isPresent = (name: string): boolean => existsSync(bundledPath(name));

/** The bundled models that can be served. */
export const bundledNames = (): string[] => SERVED.filter(isPresent);

export const bundledBases = (): string[] => BASES.filter(isPresent);

export const isBundledName = (name: string): boolean => SERVED.includes(name) || BASES.includes(name);

/** Whether a name can only mean a model. */
export const isModel = (name: string): boolean => isBundledName(name) || name.toLowerCase().endsWith(".onnx");

/** The file of a bundled model. Any other name is a path already. */
export const pathOf = (name: string): string => (isBundledName(name) && isPresent(name) ? bundledPath(name) : name);
