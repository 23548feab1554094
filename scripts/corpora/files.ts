// Paths are relative to the folder of corpora, which is the working one.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Example } from "../../trainer/data/example.ts";
import type { DataOptions } from "../../trainer/data/options.ts";
import { readData, type Selection } from "../../trainer/data/read.ts";
import { jsonLines } from "../../trainer/data/write.ts";
import { writeWhole } from "../../trainer/system/files.ts";

/** A file that may have been compressed. */
const stored = (path: string): string => (existsSync(`${path}.gz`) && !existsSync(path) ? `${path}.gz` : path);

export const read = async (
  paths: readonly string[],
  options: DataOptions = {},
  selection?: Selection,
): Promise<Example[]> => (await readData(paths.map(stored), options, selection)).examples;

export const raw = (paths: readonly string[]): Promise<Example[]> => read(paths, {}, { textsOnly: true });

export async function write(name: string, parts: Record<string, readonly Example[]>): Promise<void> {
  for (const [part, examples] of Object.entries(parts)) {
    await writeWhole(join("prepared", name, `${part}.jsonl`), [...jsonLines(examples, true)].join(""));
    console.log(`${name}/${part}: ${examples.length} texts`);
  }
}

export const writeLines = (name: string, lines: readonly string[]): Promise<void> =>
  writeWhole(`prepared/${name}.txt`, `${lines.join("\n")}\n`);
