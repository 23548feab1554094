import { basename, dirname, isAbsolute, relative, resolve, sep } from "node:path";
import type { Command } from "commander";
import { stringify } from "smol-toml";
import * as z from "zod";
import { dataOptions } from "../data/options.ts";
import { protectExisting, protectInputs, writePieces } from "../data/output.ts";
import { printable } from "../data/problems.ts";
import { readTrainingData } from "../data/training-data.ts";
import { kebab } from "../kebab.ts";
import { settingsSchema } from "../settings.ts";
import { addFlags, parseFlags } from "./flags.ts";

const flags = z.object({
  out: z.string().default("spanlet.toml").meta({ title: "file.toml", description: "the recipe; - prints it" }),
  force: z.boolean().optional().describe("replace the recipe if it exists"),
  ...settingsSchema.pick({ dev: true, task: true, vectors: true }).shape,
  ...dataOptions.shape,
});

type Field = z.core.JSONSchema.JSONSchema;

const comment = (text: string): string => `# ${printable(text)}`;

/** A setting under its description. One with no value is commented out, and shows its default or the form of a value. */
function entry(key: string, field: Field, value: unknown): string {
  const assignment = (shown: unknown): string => stringify({ [kebab(key)]: shown }).trim();
  const help = comment(`${field.description}${field.enum ? `: ${field.enum.join(", ")}` : ""}`);
  if (value !== undefined) return `${help}\n${assignment(value)}`;
  const example = field.default ?? field.enum?.[0] ?? (field.type === "boolean" ? false : undefined);
  if (example !== undefined) return `${help}\n# ${assignment(example)}`;
  const blank = `<${field.title ?? "number"}>`;
  return `${help}\n# ${kebab(key)} = ${field.type === "array" ? `["${blank}"]` : field.type === "string" ? `"${blank}"` : blank}`;
}

function recipeText(values: Record<string, unknown>, findings: readonly string[]): string {
  const fields = Object.entries(z.toJSONSchema(settingsSchema, { io: "input" }).properties ?? {}) as [string, Field][];
  const section = (title: string, has: (key: string) => boolean): string[] => [
    comment(`--- ${title} ---`),
    ...fields.filter(([key]) => has(key)).map(([key, field]) => entry(key, field, values[key])),
  ];
  const unset = (key: string): boolean => values[key] === undefined;
  const parts = [
    ['A recipe for "spanlet train". Its paths start from its own folder, and flags override it.', ...findings]
      .map(comment)
      .join("\n"),
    ...section("This run", (key) => !unset(key)),
    ...section(
      "The model and its training: remove a # to change a setting",
      (key) => unset(key) && !(key in dataOptions.shape),
    ),
    ...section("How the data is read", (key) => unset(key) && key in dataOptions.shape),
  ];
  return `${parts.join("\n\n")}\n`;
}

export function define(command: Command): void {
  addFlags(command.argument("<data...>", "files, folders or globs"), flags).action(async (data: string[], given) => {
    const { out, force, dev, vectors, ...options } = parseFlags(flags, given);
    const printed = out === "-";
    if (!printed) {
      protectInputs([out], [...data, ...dev]);
      protectExisting([out], force);
    }
    const findings: string[] = [];
    const { task } = await readTrainingData({ ...options, data, dev, seed: 1 }, (line) => findings.push(line));
    const moved = (path: string): string =>
      isAbsolute(path) || path === "none" ? path : relative(resolve(dirname(out)), path).replaceAll(sep, "/") || ".";
    const name = printed ? "spanlet" : basename(out).replace(/\.toml$/i, "");
    const values = {
      ...options,
      task,
      data: data.map(moved),
      dev: dev.length > 0 ? dev.map(moved) : undefined,
      vectors: vectors && moved(vectors),
      out: `${name === "spanlet" ? "model" : name}.onnx`,
    };
    await writePieces(out, [recipeText(values, findings)]);
    if (!printed) console.error([...findings, `Wrote ${out}. Train with: spanlet train ${out}`].join("\n"));
  });
}
