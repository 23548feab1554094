import { basename } from "node:path";
import type { Command } from "commander";
import * as z from "zod";
import { SpanletError } from "../../shared/errors.ts";
import { describeFiles } from "../../trainer/check/describe.ts";
import type { Example } from "../../trainer/data/example.ts";
import { type DataOptions, dataOptions } from "../../trainer/data/options.ts";
import { inBulk, protectExisting, protectInputs, writePieces, writeTogether } from "../../trainer/data/output.ts";
import { inputsOf, readData } from "../../trainer/data/read.ts";
import { unpackedName } from "../../trainer/data/text.ts";
import { MODEL_HELP, openModel } from "../../trainer/loading/open-model.ts";
import { doccanoLines, labellingInterface, labelStudioTasks } from "../../trainer/suggestion/formats.ts";
import { DEFAULT_COUNT, suggest } from "../../trainer/suggestion/suggest.ts";
import { counted, whole } from "../../trainer/system/terminal.ts";
import { addFlags, parseFlags } from "../flags.ts";

const flags = z.object({
  count: z.int().min(1).default(DEFAULT_COUNT).describe("how many texts to choose"),
  labelled: z
    .array(z.string())
    .optional()
    .meta({ title: "data", description: "texts that have labels already, and so are not chosen again" }),
  out: z.string().optional().meta({ title: "file", description: "a file in place of standard output" }),
  to: z
    .enum(["label-studio", "doccano"])
    .optional()
    .meta({ title: "tool", description: "the tool to write for, which is doccano if --out ends in .jsonl" }),
  interface: z
    .string()
    .optional()
    .meta({ title: "file.xml", description: "also write the labelling interface for a new Label Studio project" }),
  labelsName: z.string().default("label").meta({ title: "name", description: "the name of your project's <Labels>" }),
  choicesName: z.string().default("class").meta({ title: "name", description: "the name of your project's <Choices>" }),
  force: z.boolean().optional().describe("replace files that exist"),
  ...dataOptions.omit({
    labelColumn: true,
    labelSeparator: true,
    labelNames: true,
    mapLabel: true,
    spanOffsets: true,
    inclusiveEnds: true,
    group: true,
  }).shape,
});

async function readTexts(sources: string[], options: DataOptions, outputs: readonly string[]): Promise<Example[]> {
  const dataset = await readData(sources, options, { textsOnly: true });
  protectInputs(outputs, inputsOf(dataset));
  for (const line of [...describeFiles(dataset.files), ...dataset.problems.summary()]) console.error(line);
  return dataset.examples;
}

export function define(command: Command): void {
  command.argument("<model>", MODEL_HELP);
  command.argument("<pool...>", "unlabelled texts: one to a line, or files, folders or globs in any data format");
  addFlags(command, flags).action(async (name: string, sources: string[], given) => {
    const options = parseFlags(flags, given);
    const { count, out } = options;
    const to = options.to ?? (/\.(jsonl|ndjson)$/i.test(unpackedName(out ?? "")) ? "doccano" : "label-studio");
    const outputs = [out, options.interface].filter((path) => path !== undefined);
    const model = await openModel(name);
    if (model.task !== "ner" && model.task !== "classify") {
      throw new SpanletError(`Texts to label are chosen by a tagger or a classifier, and ${name} is neither.`);
    }
    const pool = await readTexts(sources, options, outputs);
    // The flags that say how to read describe the pool, which is seldom in the format of the labelled data.
    const labelled = options.labelled && (await readTexts(options.labelled, {}, outputs));
    // An earlier round's file may since have been corrected by hand.
    protectExisting(outputs, options.force);

    const chosen = await suggest(model, pool, { count, labelled });
    if (chosen.length === 0)
      throw new SpanletError(`Every text of ${sources.join(", ")} is labelled already. Give another pool.`);
    const version = basename(name);
    const multiLabel = chosen.some(({ prediction }) => prediction.selected);
    await writeTogether(async () => {
      await writePieces(
        out,
        inBulk(to === "doccano" ? doccanoLines(chosen, version) : labelStudioTasks(chosen, version, options)),
      );
      if (options.interface) await writePieces(options.interface, [labellingInterface(model, multiLabel, options)]);
    });
    console.error(
      `Chose ${whole(chosen.length)} of ${counted(pool.length, "text")}${chosen.length < count ? ", which is all that are new and distinct" : ""}. ` +
        `Their labels are the model's guesses: correct them in ${to === "doccano" ? "doccano" : "Label Studio"}, and train on its export.`,
    );
  });
}
