import { statSync } from "node:fs";
import { globSync } from "tinyglobby";
import { folderOf, isModelFile } from "./names.ts";

/** Changes when a transformer's weights do, so that another one's answers are never taken for its own. */
export function fingerprintOf(name: string): string {
  const cwd = folderOf(name);
  const within = (pattern: string): string[] => globSync(pattern, { cwd, absolute: true }).sort();
  const paths = !cwd ? [] : isModelFile(name) ? [cwd] : [...within("**/*.onnx*"), ...within("*.safetensors")];
  return JSON.stringify([
    name.slice(cwd?.length),
    paths.map((path) => statSync(path)).map((file) => [file.size, file.mtimeMs]),
  ]);
}
