import { SpanletError } from "../../shared/errors.ts";
import type { Task } from "../../shared/model.ts";
import { checkSplits } from "../check/check.ts";
import { describeFiles, describeLeak, describeSplit } from "../check/describe.ts";
import { findLeaks, type Leak, type Split } from "../check/leaks.ts";
import { devShare, MOST_LABELS, refuseUnlearnable } from "../check/learnable.ts";
import { unsplitOriginals } from "../check/originals.ts";
import { type Dataset, isSmall } from "../corpus/dataset.ts";
import { countLabels, type Example } from "../data/example.ts";
import type { DataOptions } from "../data/options.ts";
import { type DataFile, examplesOf, readData } from "../data/read.ts";
import { firstOf, type Part } from "../data/sources.ts";
import { splitExamples } from "../data/split.ts";
import { suitedTo, taskOf, withBothLabels, withoutInnerSpans } from "../data/task.ts";
import { counted, percent, printable } from "../system/terminal.ts";

export interface TrainingSources extends DataOptions {
  readonly data: readonly string[];
  readonly dev: readonly string[];
  readonly seed: number;
  readonly task?: Task;
  readonly nested?: boolean;
}

type Log = (line: string) => void;

/** A folder's own dev part is not worth using if more than this share of it leaks. */
const MOST_LEAKED = 0.25;

const asSplits = (train: readonly Example[], dev: readonly Example[]): Split[] => [
  { name: "train", examples: train },
  { name: "dev", examples: dev },
];

/**
 * Dev data that the user did not choose: the folder's own part without its leaks, or else a split of the training data.
 * With `mayUseWhole`, small data gets none.
 */
function holdOut(
  all: Example[],
  offered: Example[],
  task: Task,
  seed: number,
  log: Log,
  mayUseWhole: boolean,
): Example[][] {
  if (offered.length > 0) {
    const leaked = new Set(findLeaks(asSplits(all, offered)).map(({ example }) => example));
    const share = leaked.size / offered.length;
    const leaks = `${percent(share, 0)}% of the folder's dev data (${counted(leaked.size, "text")}) leaks from training`;
    if (share <= MOST_LEAKED) {
      if (leaked.size > 0) log(`${leaks}, and is left out. To keep it, pass it as --dev.`);
      return [all, offered.filter((example) => !leaked.has(example))];
    }
    log(`${leaks}, so none of it is used.`);
  }
  if (mayUseWhole && task !== "lm" && isSmall(all)) return [all, []];
  const share = devShare(all, task);
  const { sides, caveat } = splitExamples(all, [1 - share, share], seed);
  log(caveat ? `warning: ${caveat}` : "Held out dev data, with documents and near-duplicates kept on one side.");
  return sides;
}

/** Whether a tagger also learns the texts' classes. Where the data has any, it says so, or says why not. */
function learnsBoth(train: readonly Example[], dev: readonly Example[], log: Log): boolean {
  const classes = countLabels(train, "labels").size;
  if (classes === 0 || taskOf(train) !== "ner") return false;
  const obstacle =
    (!withBothLabels([...train, ...dev]) && "some texts have no class") ||
    (classes < 2 && "there is only one class") ||
    (classes > MOST_LABELS.classify && "there are too many classes");
  log(
    obstacle
      ? `warning: only the entities are learned, since ${obstacle}`
      : "the data has entities and classes, so one model learns both (--task ner or --task classify picks one)",
  );
  return !obstacle;
}

/** Reads and checks all that a run learns from and is measured on. A folder's test part is never read. */
export async function readTrainingData(sources: TrainingSources, log: Log, mayUseWhole = false): Promise<Dataset> {
  const given = sources.dev.length > 0;
  const { files: found, problems } = await readData([...sources.data, ...sources.dev], sources, {
    textsOnly: sources.task === "lm",
    parts(present, index) {
      if (index >= sources.data.length) return firstOf(present, ["dev"]);
      const withoutTest = present.filter((part) => part !== "test" && !(given && part === "dev"));
      return withoutTest.length > 0 ? withoutTest : present;
    },
  });
  const originals = unsplitOriginals(found.filter(({ sourceIndex }) => sourceIndex < sources.data.length));
  for (const { path } of originals)
    log(`${printable(path)} is left out, since the parts beside it were split from it.`);
  const files = found.filter((file) => !originals.includes(file));
  for (const line of describeFiles(files)) log(line);
  const data = files.filter(({ sourceIndex }) => sourceIndex < sources.data.length);
  const trains = new Set(data.flatMap(({ part, source }) => (part === "train" ? source : [])));
  const roleOf = ({ part, source, sourceIndex }: DataFile): Part =>
    sourceIndex >= sources.data.length || (part === "dev" && trains.has(source)) ? "dev" : "train";
  const read = (role: Part): Example[] => examplesOf(files.filter((file) => roleOf(file) === role));
  const task = sources.task ?? taskOf(read("train"));
  const both = sources.task === undefined && learnsBoth(read("train"), read("dev"), log);
  let [train, dev] = [read("train"), read("dev")].map((examples) => suitedTo(task, examples, both));
  if (sources.nested === false) [train, dev] = [train, dev].map(withoutInnerSpans);
  if (train.length === 0 || (given && dev.length === 0)) {
    throw new SpanletError(`${(train.length === 0 ? sources.data : sources.dev).join(", ")} holds no examples.`);
  }
  refuseUnlearnable(task, train, sources.data.join(", "));
  if (!given) [train, dev] = holdOut(train, dev, task, sources.seed, log, mayUseWhole);

  const leaks: Leak[] | undefined = given ? undefined : [];
  const checked = checkSplits(asSplits(train, dev).slice(0, dev.length > 0 ? 2 : 1), problems, { leaks });
  const warnings = checked.leaks.map((leak) => `warning: ${describeLeak(leak)}`);
  for (const line of [...checked.splits.map(describeSplit), ...warnings, ...problems.summary(false)]) log(line);
  if (problems.findings.length > 0) log('"spanlet check" shows each case, with its file, line and fix.');
  return { task, train, dev };
}
