import { statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { SpanletError } from "../../../shared/errors.ts";
import type { Classifier, Tagger } from "../../../shared/model.ts";
import { parseRaw } from "../../data/formats/bsnlp.ts";
import { isGevalInput, sentenceRanges } from "../../data/formats/parallel.ts";
import { readLines, wordsOf } from "../../data/lines.ts";
import type { DataOptions } from "../../data/options.ts";
import { protectExisting, protectInputs, writePieces, writeTogether } from "../../data/output.ts";
import { Problems } from "../../data/problems.ts";
import { findFiles, type SourceFile } from "../../data/sources.ts";
import { readTextFile, unpackedName } from "../../data/text.ts";
import { distinctForms } from "./bsnlp.ts";
import { classesOf, predictAll } from "./results.ts";

type Model = Tagger | Classifier;

export interface SubmissionOptions extends DataOptions {
  readonly out?: string;
  readonly force?: boolean;
}

/** The files that a shared task's scorer reads, one for each of its input files. */
interface Submission {
  readonly needs: string;
  takes(file: SourceFile): boolean;
  outputOf(path: string, source: string, out?: string): string;
  content(model: Model, path: string, options: DataOptions): AsyncIterable<string>;
}

/** One IOB2 tag for each token of each line, or else its classes. */
async function* gevalLines(model: Model, path: string, options: DataOptions): AsyncGenerator<string> {
  for await (const lines of readLines(path, options)) {
    if (model.task !== "ner") {
      yield (await predictAll(model, lines)).map((result) => `${classesOf(result).join(" ")}\n`).join("");
      continue;
    }
    const documents = lines.map(wordsOf);
    const sentences = documents.flatMap((tokens, line) =>
      sentenceRanges(tokens).map(([start, end]) => ({ line, start, tokens: tokens.slice(start, end) })),
    );
    const tags = documents.map((tokens) => tokens.map(() => "O"));
    for (const [i, result] of (await predictAll(model, sentences)).entries()) {
      const { line, start } = sentences[i];
      for (const [at, tag] of (result.tags ?? []).entries()) tags[line][start + at] = tag.replace(/\s/g, "_");
    }
    yield tags.map((line) => `${line.join(" ")}\n`).join("");
  }
}

/** Each form once. A tagger gives no lemmas or links, so the form stands for its own lemma and entity. */
async function* bsnlpKey(model: Model, path: string, options: DataOptions): AsyncGenerator<string> {
  if (model.task !== "ner") throw new SpanletError("BSNLP lists entities. Use a tagger.");
  const { id, text } = parseRaw(await readTextFile(path, options));
  const [{ entities }] = await predictAll(model, [text]);
  const rows = distinctForms(entities).map(({ text, label }) => {
    const form = text.replace(/\s+/g, " ");
    return [form, form, label, `${label}-${form.replaceAll(" ", "-")}`].join("\t");
  });
  yield `${[id, ...rows.sort()].join("\n")}\n`;
}

const UNDER_RAW = /.*[\\/]raw[\\/](.*)\.txt$/;

const SUBMISSIONS = {
  geval: {
    needs: "dev-0/in.tsv or test-A/in.tsv",
    takes: ({ path, part }) => isGevalInput(path) && part !== "train",
    outputOf(path, source, out) {
      const inner = statSync(source, { throwIfNoEntry: false })?.isDirectory() ? relative(source, dirname(path)) : "";
      return join(out === undefined ? dirname(path) : join(out, inner || basename(dirname(resolve(path)))), "out.tsv");
    },
    content: gevalLines,
  },
  bsnlp: {
    needs: "raw/TOPIC/LANGUAGE/NAME.txt",
    takes: ({ path }) => UNDER_RAW.test(resolve(unpackedName(path))),
    outputOf(path, _source, out) {
      if (out === undefined) throw new SpanletError("BSNLP's .out files need a folder. Name it with --out.");
      return join(out, `${UNDER_RAW.exec(resolve(unpackedName(path)))?.[1]}.out`);
    },
    content: bsnlpKey,
  },
} satisfies Record<string, Submission>;

export type SubmissionName = keyof typeof SUBMISSIONS;

/** Writes a shared task's answer files, and returns their paths. With no name, it goes by the folder's layout. */
export async function writeSubmission(
  model: Model,
  source: string,
  name: SubmissionName | undefined,
  options: SubmissionOptions,
): Promise<string[]> {
  const files = await findFiles(source, options, new Problems());
  const offered: Submission[] = name ? [SUBMISSIONS[name]] : Object.values(SUBMISSIONS);
  const submission = offered.find(({ takes }) => files.some(takes));
  if (!submission) {
    const needs = offered.map(({ needs }) => needs).join(", nor ");
    throw new SpanletError(`${source} has no ${needs}. To label other files, give one file, or name their --format.`);
  }
  const inputs = files.filter(submission.takes).map(({ path }) => path);
  const outputs = inputs.map((path) => submission.outputOf(path, source, options.out));
  protectInputs(
    outputs,
    files.flatMap(({ path, companions }) => [path, ...companions.flatMap((other) => other ?? [])]),
  );
  // `out.tsv` is only ever a model's output, but a `.out` file may be someone's key.
  if (submission === SUBMISSIONS.bsnlp) protectExisting(outputs, options.force);
  await writeTogether(async () => {
    for (const [i, path] of inputs.entries()) await writePieces(outputs[i], submission.content(model, path, options));
  });
  return outputs;
}
