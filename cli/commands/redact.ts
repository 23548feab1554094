import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { SpanletError } from "../../shared/errors.ts";
import { PLACEHOLDER_STYLES, type SelectOptions, Selector } from "../../shared/rules/select.ts";
import { protectInputs, writePieces } from "../../trainer/data/output.ts";
import { STANDARD_INPUT, streamText, unpackedName } from "../../trainer/data/text.ts";
import { MODEL_HELP, openModel } from "../../trainer/loading/open-model.ts";
import { isModel } from "../../trainer/system/bundled.ts";
import { STOP_SIGNALS } from "../../trainer/system/temporary-files.ts";
import { isTransformer, partsOf } from "../../trainer/transformers/names.ts";
import { rewriteJsonLines, rewriteText, wholeLines } from "../redact/lines.ts";
import { readMapping, writeMapping } from "../redact/mapping-file.ts";
import { type Rewriter, redactor, restorer } from "../redact/rewriter.ts";
import { rewriteTable } from "../redact/table.ts";

const DEFAULT_MODEL = "pii-en";

type Format = (runs: AsyncIterable<string>, rewriter: Rewriter, delimiter?: string) => AsyncIterable<string>;

const FORMATS = {
  text: (runs, rewriter) => rewriteText(runs, rewriter),
  json: (runs, rewriter) => rewriteText(runs, rewriter, true),
  jsonl: rewriteJsonLines,
  csv: rewriteTable,
  tsv: (runs, rewriter, delimiter = "\t") => rewriteTable(runs, rewriter, delimiter),
} satisfies Record<string, Format>;

interface Flags extends Pick<SelectOptions, "minScore" | "placeholders"> {
  readonly out?: string;
  readonly format?: keyof typeof FORMATS;
  readonly labels?: string;
  readonly mapping?: string;
  readonly restore?: boolean;
  readonly delimiter?: string;
  readonly encoding?: string;
}

function formatOf(path: string, { format, delimiter }: Flags): Format {
  const extension = /\.(csv|tsv|jsonl?|ndjson)$/i
    .exec(unpackedName(path))?.[1]
    .toLowerCase()
    .replace("ndjson", "jsonl");
  if (delimiter !== undefined && !/^[^"\r\n]$/.test(delimiter)) {
    throw new SpanletError("--delimiter must be one character. For tabs, use --format tsv.");
  }
  return FORMATS[format ?? (delimiter ? "csv" : ((extension ?? "text") as keyof typeof FORMATS))];
}

async function selectorOf(name: string, { labels, minScore, placeholders, mapping }: Flags): Promise<Selector> {
  const model = await openModel(name);
  if (model.task !== "ner") throw new SpanletError(`${name} is not a tagger, so it finds nothing to hide.`);
  return new Selector(model, {
    redact: labels?.split(",").map((label) => label.trim()) ?? true,
    minScore,
    placeholders: placeholders ?? (mapping === undefined ? "label" : "numbered"),
    mapping: mapping === undefined ? undefined : readMapping(mapping, false),
  });
}

async function redact(first: string | undefined, second: string | undefined, flags: Flags): Promise<void> {
  const namesModel =
    first !== undefined && (second !== undefined || isModel(partsOf(first)[0]) || isTransformer(first));
  const [name, path = STANDARD_INPUT] = namesModel ? [first, second] : [DEFAULT_MODEL, first];
  const { out, mapping } = flags;
  protectInputs([out, mapping], [path]);
  if (mapping !== undefined && out !== undefined && resolve(mapping) === resolve(out)) {
    throw new SpanletError("--out and --mapping name the same file. Choose another for one of them.");
  }
  const format = formatOf(path, flags);
  const rewrite = (rewriter: Rewriter): Promise<void> =>
    writePieces(out, format(wholeLines(streamText(path, flags), path), rewriter, flags.delimiter));
  if (flags.restore) {
    if (mapping === undefined) throw new SpanletError("--restore needs the --mapping that redacting wrote.");
    return rewrite(restorer(readMapping(mapping, true)));
  }

  const selector = await selectorOf(name, flags);
  if (mapping === undefined) return rewrite(redactor(selector));
  // Placeholders that have gone out must stay restorable, however the run ends. Writing first also finds a bad path.
  const save = (): void => writeMapping(mapping, selector.mapping ?? {});
  const stop = (signal: NodeJS.Signals): void => {
    save();
    process.kill(process.pid, signal);
  };
  save();
  process.once("exit", save);
  for (const signal of STOP_SIGNALS) process.once(signal, stop);
  try {
    await rewrite(redactor(selector));
  } finally {
    process.off("exit", save);
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
    save();
  }
}

export function define(command: Command): void {
  command
    .argument("[model]", `${MODEL_HELP} (default: ${DEFAULT_MODEL})`)
    .argument("[input]", "a file of text, JSON, JSON Lines, CSV or TSV (default: standard input)")
    .option("--out <path>", "a file in place of standard output")
    .addOption(
      new Option("--format <name>", "the input's format, if its name does not tell").choices(Object.keys(FORMATS)),
    )
    .option("--labels <a,b>", "hide only what has these labels")
    .option("--min-score <n>", "hide only what scores this much, from 0 to 1", Number)
    .addOption(new Option("--placeholders <style>", "[PER], or [PER_1] and [PER_2]").choices(PLACEHOLDER_STYLES))
    .option("--mapping <file.json>", "number the placeholders and keep their values here, going on from what it holds")
    .addOption(
      new Option("--restore", "put the values of --mapping back").conflicts(["labels", "minScore", "placeholders"]),
    )
    .option("--delimiter <character>", "what separates a table's columns")
    .option("--encoding <name>", "the input's encoding, if it is not UTF-8; the output is always UTF-8")
    .action(redact);
}
