import { resolve } from "node:path";
import { SpanletError } from "../../shared/errors.ts";
import type { Example } from "./example.ts";
import { openFile } from "./formats/index.ts";
import { LabelMap } from "./label-map.ts";
import { lastCheck } from "./last-check.ts";
import { watchMemory } from "./memory.ts";
import type { DataOptions, FormatName } from "./options.ts";
import { Problems } from "./problems.ts";
import { findFiles, type Parts, placeInTree, type SourceFile } from "./sources.ts";
import { readTextFile } from "./text.ts";
import { type Tidying, tidy } from "./tidy.ts";

/** One file as it was read. */
export interface DataFile extends SourceFile {
  /** The path, folder or glob that led to it. */
  readonly source: string;
  readonly sourceIndex: number;
  readonly format: FormatName;
  /** What was decided for the user, such as which column holds the class. */
  readonly choices: readonly string[];
  readonly examples: readonly Example[];
}

export interface Dataset {
  readonly examples: Example[];
  readonly files: DataFile[];
  readonly problems: Problems;
}

export interface Selection {
  /** Chooses among the splits that a source's folder holds. The default is all of them. */
  readonly parts?: (present: Parts, sourceIndex: number) => Parts;
  /** Gives every text, labelled or not, without its labels. */
  readonly textsOnly?: boolean;
  /** With `textsOnly`, gives blank texts too, so that there is one for each row. */
  readonly blanks?: boolean;
}

export const examplesOf = (files: readonly DataFile[]): Example[] => files.flatMap(({ examples }) => examples);

const isLabelled = ({ examples }: DataFile): boolean => examples.some(({ spans, labels }) => spans || labels);

async function readFile(
  found: SourceFile,
  tidying: Tidying,
  { textsOnly = false, blanks }: Selection,
): Promise<Omit<DataFile, "source" | "sourceIndex">> {
  const { options, problems } = tidying;
  const [{ format, read }, ...companions] = await Promise.all([
    openFile(found.path, options.format ?? found.format, options),
    ...(textsOnly ? [] : found.companions).map((path) =>
      path === undefined ? undefined : readTextFile(path, options),
    ),
  ]);
  const choices: string[] = [];
  const explain = (choice: string): void => void choices.push(choice);
  const reading = { options, problems, companions, textsOnly, explain };
  const drafts = Array.from(await read(reading), (draft) => {
    watchMemory(found.path);
    return textsOnly ? { ...draft, spans: undefined, labels: undefined } : draft;
  });
  const examples = blanks ? drafts : tidy(drafts, tidying);
  lastCheck(examples, format, options, textsOnly);
  return { ...found, format, choices, examples };
}

/** Among labelled files, one with no labels is a note or a hidden test set, and is left out. */
function withoutUnlabelled(files: DataFile[], problems: Problems): DataFile[] {
  if (!files.some(isLabelled)) return files;
  return files.filter((file) => {
    if (isLabelled(file) || file.examples.length === 0) return true;
    problems.add("unlabelled-file", { file: file.path, line: 1 }, "it has no labels. If it should, name its --format.");
    return false;
  });
}

/** Data with classes that marks no entity in any file, such as a Rasa project of intents only, is only of classes. */
function withoutEmptySpans(files: DataFile[], problems: Problems): DataFile[] {
  const some = (test: (example: Example) => unknown): boolean => files.some(({ examples }) => examples.some(test));
  if (some(({ spans }) => spans?.length) || !some(({ spans, labels }) => spans && labels)) return files;
  const classified = ({ labels, origin }: Example): boolean => {
    if (!labels) problems.add("no-label", origin, "the text has no class. Label it, or remove it.");
    return labels !== undefined;
  };
  return files.map((file) => ({
    ...file,
    examples: file.examples.filter(classified).map((one) => ({ ...one, spans: undefined })),
  }));
}

/** A shell's `*` names both a text and its labels. Each leads to the pair, which is read only for the text. */
const namedTwice = ({ path, companions }: SourceFile, source: string, named: ReadonlySet<string>): boolean =>
  named.has(resolve(path)) && companions.some((other) => other && resolve(other) === resolve(source));

/** An option that chose nothing would let the user believe that it had. */
function refuseIdleOptions({ examples, files }: Dataset, options: DataOptions): void {
  if (options.group !== undefined && examples.length > 0 && examples.every(({ group }) => group === undefined)) {
    throw new SpanletError(`No row has a value for --group ${options.group}. Name a column of a table, or a JSON key.`);
  }
  if ((options.language?.length || options.topic?.length) && !files.some(({ path }) => placeInTree(path))) {
    throw new SpanletError(
      "--language and --topic choose from a raw/TOPIC/LANGUAGE tree. Name the files that you want.",
    );
  }
}

/** Reads on past errors, which it leaves in `problems`. */
export async function scanData(
  sources: readonly string[],
  options: DataOptions,
  selection: Selection = {},
): Promise<Dataset> {
  const problems = new Problems(options.skipInvalid);
  const tidying = { options, problems, labelMap: new LabelMap(options.mapLabel) };
  const all: DataFile[] = [];
  const named = new Set(sources.map((source) => resolve(source)));
  for (const [sourceIndex, source] of sources.entries()) {
    const found = await findFiles(source, options, problems);
    const present = [...new Set(found.map(({ part }) => part))];
    const wanted = selection.parts?.(present, sourceIndex) ?? present;
    const read: DataFile[] = [];
    for (const file of found.filter((one) => !namedTwice(one, source, named))) {
      if (wanted.includes(file.part)) read.push({ ...(await readFile(file, tidying, selection)), source, sourceIndex });
      else
        problems.add(
          "other-split",
          { file: file.path, line: 1 },
          `it is ${file.part ?? "other"} data. To read it, name it.`,
        );
    }
    for (const file of withoutUnlabelled(read, problems)) all.push(file);
  }
  if (!selection.textsOnly) tidying.labelMap.reportUnused({ file: sources[0], line: 1 }, problems);
  const files = withoutEmptySpans(all, problems);
  const dataset = { examples: examplesOf(files), files, problems };
  refuseIdleOptions(dataset, options);
  return dataset;
}

/** Reads files, folders and globs in any mix of formats. It throws if any of it is unreadable, or it holds nothing. */
export async function readData(...given: Parameters<typeof scanData>): Promise<Dataset> {
  const dataset = await scanData(...given);
  dataset.problems.throwErrors();
  if (dataset.examples.length > 0) return dataset;
  throw new SpanletError([`${given[0].join(", ")} holds no examples.`, ...dataset.problems.summary()].join("\n"));
}

/** Every file that a dataset was read from, as an absolute path. */
export const inputsOf = ({ files }: Dataset): string[] =>
  files.flatMap(({ path, companions }) => [path, ...companions]).flatMap((path) => (path ? resolve(path) : []));
