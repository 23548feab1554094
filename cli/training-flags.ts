import type { Command } from "commander";
import type * as z from "zod";
import { SpanletError } from "../shared/errors.ts";
import type { TrainOptions, TrainResult } from "../trainer/run/options.ts";
import { kebab } from "../trainer/settings/kebab.ts";
import { readRecipe } from "../trainer/settings/recipe.ts";
import { STOP_SIGNALS } from "../trainer/system/temporary-files.ts";
import { table } from "../trainer/system/terminal.ts";
import { addFlags, parseFlags } from "./flags.ts";

const INTERRUPTED = 130;

export interface Training<Schema extends z.ZodObject> {
  /** The help for the command's argument. */
  readonly data: string;
  readonly schema: Schema;
  /** Imports the trainer late, so that `--help` and a mistyped flag answer at once. */
  run(settings: z.output<Schema>, options: TrainOptions): Promise<TrainResult>;
}

const stop = new AbortController();
const askToStop = (): void => stop.abort();

/** From now on, Ctrl-C or a hang-up asks the run to save. A second signal changes nothing, since npm repeats the first. */
function interruption(): AbortSignal {
  for (const signal of STOP_SIGNALS) process.on(signal, askToStop);
  return stop.signal;
}

async function settingsOf<Schema extends z.ZodObject>(
  sources: string[],
  { root, ...flags }: Record<string, unknown>,
  { schema }: Training<Schema>,
): Promise<z.output<Schema>> {
  const [recipe, ...others] = sources.filter((source) => /\.toml$/i.test(source));
  if (others.length > 0) throw new SpanletError(`Give one recipe, not both ${recipe} and ${others[0]}.`);
  if (!recipe && root !== undefined)
    throw new SpanletError("--root is the folder of a recipe's data, but no recipe was given.");
  const data = sources.filter((source) => source !== recipe);
  const typed = data.length > 0 ? { ...flags, data } : flags;
  const written = recipe ? await readRecipe(recipe, root as string | undefined, schema) : {};
  const nameOf = (key: string): string => {
    if (key in written && !(key in typed)) return `${recipe}: ${kebab(key)}`;
    return key === "data" ? "Data to train on" : `--${kebab(key)}`;
  };
  return parseFlags(schema, { ...written, ...typed }, nameOf);
}

/** Gives a command the flags, recipes and output that all kinds of training share. */
export function defineTraining<Schema extends z.ZodObject>(command: Command, training: Training<Schema>): void {
  addFlags(
    command.argument("<data...>", `${training.data}; or a RECIPE.toml, which flags override`),
    (training.schema as z.ZodObject).omit({ data: true }),
  )
    .option("--root <folder>", "the folder that a recipe's data is in (default: the recipe's)")
    .action(async (sources: string[], flags: Record<string, unknown>) => {
      const settings = await settingsOf(sources, flags, training);
      const result = await training.run(settings, {
        log: console.error,
        live: process.stderr.isTTY,
        interruption,
        advise: true,
      });
      if (result.interrupted) {
        process.exitCode = INTERRUPTED;
        return;
      }
      console.log(result.tables.map((rows) => table(rows).join("\n")).join("\n\n"));
      const closing = [result.speed, result.advice].filter(Boolean);
      if (closing.length > 0) console.error(`\n${closing.join("\n")}`);
    });
}
