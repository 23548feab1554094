import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import Papa from "papaparse";
import { onTestFinished } from "vitest";
import type { Example } from "./example.ts";
import type { DataOptions } from "./options.ts";
import { type Dataset, readData } from "./read.ts";

// Helpers for tests.

export type Files = Record<string, string | Uint8Array>;

/** A folder of these files, which is removed after the test. */
export function folderOf(files: Files): string {
  const folder = mkdtempSync(join(tmpdir(), "spanlet-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const readOne = (name: string, content: Files[string], options: DataOptions = {}): Promise<Dataset> =>
  readData([join(folderOf({ [name]: content }), name)], options);

/** A CSV file of these rows. A cell that is a list or an object is written as JSON. */
export const csv = (...rows: readonly (readonly unknown[])[]): string =>
  `${Papa.unparse(
    rows.map((row) => row.map((cell) => (typeof cell === "object" ? JSON.stringify(cell) : cell))),
    { newline: "\n" },
  )}\n`;

export const jsonl = (...records: readonly unknown[]): string =>
  records.map((one) => `${JSON.stringify(one)}\n`).join("");

/** Each example as one string: `[Anna PER] left`, or `Fine => good`. */
export function marked({ examples }: { readonly examples: readonly Example[] }): string[] {
  return examples.map(({ text, spans = [], labels }) => {
    const units = text.split("");
    for (const { start, end, label } of spans.toReversed()) {
      units[start] = `[${units[start]}`;
      units[end - 1] += ` ${label}]`;
    }
    const shown = units.join("");
    return labels ? `${shown} => ${labels.join(" + ")}` : shown;
  });
}

/** How many problems there are of each kind. */
export const counts = ({ problems }: Pick<Dataset, "problems">): Record<string, number> =>
  Object.fromEntries(problems.findings.map(({ kind, count }) => [kind, count]));

/** A sentence that shares no word with that of any other number. */
export const sentence = (n: number, words = 10): string =>
  Array.from({ length: words }, (_, i) => `w${n}x${i}`).join(" ");
