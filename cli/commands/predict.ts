import { statSync } from "node:fs";
import { type Command, Option } from "commander";
import { SpanletError } from "../../shared/errors.ts";
import type { Model } from "../../shared/model.ts";
import { OFFSET_UNITS } from "../../shared/text/offsets.ts";
import { SCHEMES } from "../../shared/text/schemes.ts";
import { readLines } from "../../trainer/data/lines.ts";
import type { DataOptions } from "../../trainer/data/options.ts";
import { protectInputs, writePieces } from "../../trainer/data/output.ts";
import { STANDARD_INPUT, unpackedName } from "../../trainer/data/text.ts";
import type { LineOptions, Text } from "../../trainer/evaluation/scoring/predict-lines.ts";
import type { SubmissionName, SubmissionOptions } from "../../trainer/evaluation/scoring/submissions.ts";
import { MODEL_HELP, openWithSources } from "../../trainer/loading/open-model.ts";
import { outputLines } from "../predict/lines.ts";

// A plain run loads no schema library and no data reader, so these flags are declared by hand and the rest imported late.
interface Flags extends LineOptions, SubmissionOptions {
  readonly to?: "jsonl" | "conll" | SubmissionName;
  readonly threads?: number;
  readonly minScore?: number;
}

/** Names of files whose lines are records and not plain texts. The exception is geval's `in.tsv`. */
const STRUCTURED = /(?<!(?:^|[\\/])in)\.tsv$|\.(jsonl?|ndjson|csv|conll\w*|iob\d?|bio|xls[xm]|parquet|pq|ya?ml)$/i;

async function* plainLines(path: string, options: DataOptions): AsyncGenerator<Text[]> {
  for await (const lines of readLines(path, options)) yield lines.map((text) => ({ text }));
}

async function structuredTexts(source: string, flags: Flags): Promise<Text[][]> {
  const [{ inputsOf, readData }, { dataOptions }, { parseFlags }] = await Promise.all([
    import("../../trainer/data/read.ts"),
    import("../../trainer/data/options.ts"),
    import("../flags.ts"),
  ]);
  const dataset = await readData([source], parseFlags(dataOptions, { ...flags }), { textsOnly: true, blanks: true });
  protectInputs([flags.out], inputsOf(dataset));
  for (const line of dataset.problems.summary()) console.error(line);
  const { examples } = dataset;
  return Array.from({ length: Math.ceil(examples.length / 1000) }, (_, i) => examples.slice(i * 1000, (i + 1) * 1000));
}

async function textsFor(
  model: Model,
  source: string,
  folder: boolean,
  flags: Flags,
): Promise<AsyncIterable<Text[]> | Text[][]> {
  const { format, textColumn, question } = flags;
  const isJson = /\.(jsonl?|ndjson)$/i.test(unpackedName(source)) && format !== "text";
  if ((model.task === "qa" && question === undefined) || (model.task === "summarize" && isJson)) {
    if (model.task === "qa" && !isJson && !format?.startsWith("json")) {
      throw new SpanletError(
        'A reader needs a question. Pass --question, or a SQuAD file, or JSONL with "question" and "context".',
      );
    }
    const { readPairs } = await import("../../trainer/evaluation/scoring/pairs.ts");
    const { pairs, paths } = await readPairs(model.task, [source], flags, false);
    protectInputs([flags.out], paths);
    return [pairs];
  }
  const structured = folder || (format !== "text" && (format || textColumn || STRUCTURED.test(unpackedName(source))));
  return structured ? structuredTexts(source, flags) : plainLines(source, flags);
}

async function submit(model: Model, source: string, name: SubmissionName | undefined, flags: Flags): Promise<void> {
  if (model.task !== "ner" && model.task !== "classify")
    throw new SpanletError("A shared task's answers come from a tagger or a classifier.");
  const { writeSubmission } = await import("../../trainer/evaluation/scoring/submissions.ts");
  const paths = await writeSubmission(model, source, name, flags);
  console.error(
    `Wrote ${paths.length > 3 ? `${paths.length} files under ${flags.out ?? source}` : paths.join(" and ")}.`,
  );
}

async function predict(name: string, source: string, flags: Flags): Promise<void> {
  const { to, format, out, threads } = flags;
  if (threads !== undefined && !(Number.isInteger(threads) && threads >= 1 && threads <= 64))
    throw new SpanletError("--threads is a whole number from 1 to 64.");
  protectInputs([out], [source]);
  const opened = await openWithSources(name);
  const { model } = opened;
  const stats = statSync(source, { throwIfNoEntry: false });
  const folder = stats?.isDirectory();
  if (flags.minScore !== undefined && model.task !== "classify")
    throw new SpanletError(`--min-score is for a classifier, and ${name} is not one. Leave it out.`);
  if (to === "geval" || to === "bsnlp") return submit(model, source, to, flags);
  if (folder && !to && !format) return submit(model, source, undefined, flags);
  if (to === "conll" && model.task !== "ner")
    throw new SpanletError("CoNLL holds entities. Use a tagger, or --to jsonl.");
  const job = { name, opened, size: stats?.size ?? 0, threads, options: flags };
  await writePieces(out, outputLines(job, await textsFor(model, source, Boolean(folder), flags)));
}

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function define(command: Command): void {
  command
    .argument("<model>", MODEL_HELP)
    .argument("[input]", "a text a line; or a data file, a geval challenge or a BSNLP tree", STANDARD_INPUT)
    .addOption(new Option("--to <format>", "what to write").choices(["jsonl", "conll", "geval", "bsnlp"]))
    .option("--out <path>", "a file in place of standard output; for geval and BSNLP, a folder")
    .addOption(new Option("--offsets <unit>", "what start and end count").choices(OFFSET_UNITS).default("codepoint"))
    .addOption(new Option("--scheme <name>", "the tag scheme of CoNLL").choices(SCHEMES).default("iob2"))
    .option("--max-tokens <n>", "how many tokens a language model writes", Number)
    .option("--min-tokens <n>", "how many a transformer writes before it may end", Number)
    .option("--max-length <n>", "the most tokens, counting the prompt of a continuation", Number)
    .option("--min-length <n>", "the fewest, counted in the same way", Number)
    .option("--samples <n>", "how many texts it writes for each line", Number)
    .option("--beams <n>", "search for the most probable text among this many at a time", Number)
    .option("--top-k <n>", "how many fills or answers; or how many tokens to draw from", Number)
    .option("--top-p <n>", "draw from the fewest tokens whose probabilities add up to this", Number)
    .option("--question <text>", "what a reader answers from each text; without it, the input holds the questions")
    .option("--abstain", "let a classifier refuse a text that is unlike its data, or a reader find no answer")
    .option("--min-score <n>", "let a classifier refuse a text whose best label is less probable than this", Number)
    .option("--threads <n>", "how many threads label a large input (default: the cores, up to 8)", Number)
    .option("--temperature <n>", "how freely it chooses them; 0 takes the most probable", Number)
    .option("--seed <n>", "the same seed writes the same text", Number)
    .option("--force", "replace BSNLP .out files")
    .option("--encoding <name>", "the input's encoding, if it is not UTF-8")
    .option("--format <name>", "read the input as this data format; text for a text a line")
    .option("--text-column <column>", "the column or JSON key of the text: a name, or a number from 1")
    .option("--sheet <name>", "the sheet of a workbook to read", repeated)
    .option("--markup <answer>", "whether texts mark entities as [words](label): yes, no")
    .option("--header <answer>", "whether a table has a header row: yes, no")
    .option("--delimiter <text>", "what separates a table's columns")
    .option("--skip-invalid", "count and leave out what cannot be read, and go on")
    .option("--language <code>", "read only this language of a raw/TOPIC/LANGUAGE tree", repeated)
    .option("--topic <name>", "read only this topic of a raw/TOPIC/LANGUAGE tree", repeated)
    .action(predict);
}
