import { existsSync } from "node:fs";
import { join } from "node:path";

export const HUB = "hf:";

/** How the name of an ONNX file ends, for each precision. */
export const PRECISIONS = { fp32: "", q8: "_quantized", int8: "_int8", uint8: "_uint8", q4: "_q4" } as const;
export type Precision = keyof typeof PRECISIONS;

/** Those in which Spanlet builds a graph itself. The last two are the same. */
export const BUILT_PRECISIONS: readonly Precision[] = ["fp32", "q8", "int8"];

export function partsOf(name: string): [source: string, precision: Precision] {
  const precision = Object.keys(PRECISIONS).find((one) => name.endsWith(`:${one}`));
  return precision ? [name.slice(0, -precision.length - 1), precision as Precision] : [name, "fp32"];
}

/** The folder that a transformer's name stands for, or undefined for one of the hub. */
export const folderOf = (name: string): string | undefined => (name.startsWith(HUB) ? undefined : partsOf(name)[0]);

/** `hf:REPO` or a folder, and then perhaps a precision such as `:q8`. */
export const isTransformer = (name: string): boolean =>
  name.startsWith(HUB) || existsSync(join(partsOf(name)[0], "config.json"));

/** A file of ours, which may hold a fine-tuned transformer, and then perhaps a precision. */
export const isModelFile = (name: string): boolean => /\.onnx$/i.test(partsOf(name)[0]) && !isTransformer(name);
