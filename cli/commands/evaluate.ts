import { SingleBar } from "cli-progress";
import type { Command } from "commander";
import * as z from "zod";
import { SpanletError } from "../../shared/errors.ts";
import { inTurn } from "../../shared/heads/language/generator.ts";
import type { Model, Reader, Summarizer } from "../../shared/model.ts";
import { describeFiles } from "../../trainer/check/describe.ts";
import type { Example } from "../../trainer/data/example.ts";
import { dataOptions } from "../../trainer/data/options.ts";
import { protectInputs } from "../../trainer/data/output.ts";
import { located } from "../../trainer/data/problems.ts";
import { inputsOf, readData } from "../../trainer/data/read.ts";
import { firstOf } from "../../trainer/data/sources.ts";
import { evaluationPage } from "../../trainer/evaluation/report/evaluation.ts";
import {
  describeEvaluation,
  describeMeans,
  describePerplexity,
  describeRequirement,
} from "../../trainer/evaluation/report/terminal.ts";
import { type Pair, readPairs } from "../../trainer/evaluation/scoring/pairs.ts";
import { scoreTexts, type TextScores } from "../../trainer/evaluation/scoring/texts.ts";
import { evaluate } from "../../trainer/evaluation/statistics/findings.ts";
import { changesOf, headlinesOf } from "../../trainer/evaluation/statistics/headlines.ts";
import { evaluationJson, meansJson } from "../../trainer/evaluation/statistics/json.ts";
import {
  type CheckedRequirement,
  checkRequirements,
  parseRequirements,
} from "../../trainer/evaluation/statistics/requirements.ts";
import { sampleOfMeans } from "../../trainer/evaluation/statistics/sample.ts";
import { MODEL_HELP, openModel } from "../../trainer/loading/open-model.ts";
import { writeWhole } from "../../trainer/system/files.ts";
import { printableJson } from "../../trainer/system/terminal.ts";
import { addFlags, parseFlags } from "../flags.ts";

const flags = z.object({
  json: z.boolean().optional().describe("print the scores as JSON, in fractions of 1"),
  report: z.string().optional().meta({ title: "file.html", description: "write a page of the scores and mistakes" }),
  baseline: z.string().optional().meta({ title: "model", description: "compare with this model, on the same texts" }),
  require: z
    .array(z.string())
    .optional()
    .meta({ title: "score=bound", description: "exit 1 unless a score is at least this good, as in f1=0.85" }),
  abstain: z.boolean().optional().describe("let the model refuse texts; those whose class it lacks are out of scope"),
  plainText: z.boolean().optional().describe("send data that has tokens as plain text, for the model to cut"),
  limit: z.int().min(1).optional().describe("score only the first so many examples"),
  maxLength: z.int().optional().describe("the most tokens in a summary"),
  minLength: z.int().optional().describe("the fewest tokens in a summary"),
  beams: z.int().optional().describe("how many summaries are searched at a time"),
  ...dataOptions.shape,
});

type Flags = z.output<typeof flags>;

const REQUIREMENT_FAILED = 1;

/** The scores in each form. */
interface Results {
  readonly json: object;
  readonly text: string;
  page?(requirements: readonly CheckedRequirement[]): string;
}

const hasLabels = (model: Model) => model.task === "ner" || model.task === "classify";

const otherKind = ({ baseline }: Flags): SpanletError =>
  new SpanletError(`--baseline ${baseline} is a model for another task. Compare two of one kind.`);

async function scorePairs(model: Reader | Summarizer, pairs: readonly Pair[], options: Flags): Promise<TextScores> {
  const { maxLength, minLength, beams } = options;
  const abstain = options.abstain || pairs.some(({ references }) => references.length === 0);
  const bar = new SingleBar({ barsize: 24, clearOnComplete: true, linewrap: null });
  bar.start(pairs.length, 0);
  const written = await inTurn(pairs, async ({ text, question, origin }) => {
    const result = await model.predict(text, { question, abstain, maxLength, minLength, beams }).catch((error) => {
      throw error instanceof SpanletError ? new SpanletError(located({ ...origin, message: error.message })) : error;
    });
    bar.increment();
    return result.text;
  }).finally(() => bar.stop());
  const references = pairs.map((pair) => pair.references);
  return scoreTexts(model.task, written, references);
}

async function evaluatePairs(
  model: Reader | Summarizer,
  baseline: Model | undefined,
  data: readonly string[],
  options: Flags,
): Promise<Results> {
  if (baseline && baseline.task !== model.task) throw otherKind(options);
  const pairs = (await readPairs(model.task, data, options, true)).pairs.slice(0, options.limit);
  const sample = sampleOfMeans(
    await inTurn(baseline ? [model, baseline] : [model], (one) => scorePairs(one, pairs, options)),
  );
  const [headlines, changes] = [headlinesOf(sample), baseline && changesOf(sample)];
  return { json: meansJson(headlines, pairs.length, changes), text: describeMeans(headlines, pairs.length, changes) };
}

async function readExamples(data: readonly string[], options: Flags, textsOnly: boolean): Promise<Example[]> {
  const dataset = await readData(data, options, { textsOnly, parts: (present) => firstOf(present, ["test", "dev"]) });
  protectInputs([options.report], inputsOf(dataset));
  for (const line of [...describeFiles(dataset.files), ...dataset.problems.summary()]) console.error(line);
  return dataset.examples.slice(0, options.limit);
}

async function resultsOf(name: string, data: readonly string[], options: Flags): Promise<Results> {
  const model = await openModel(name);
  if (!hasLabels(model) && options.report)
    throw new SpanletError("--report shows the mistakes of a tagger or a classifier.");
  if ("perplexity" in model) {
    if (options.baseline !== undefined || options.abstain) {
      throw new SpanletError(
        "--baseline and --abstain are not for language models. Evaluate each by itself, without them.",
      );
    }
    const scores = await model.perplexity((await readExamples(data, options, true)).map(({ text }) => text));
    return { json: scores, text: describePerplexity(scores, model.task === "fill-mask") };
  }
  const baseline = options.baseline === undefined ? undefined : await openModel(options.baseline);
  if (!hasLabels(model)) return evaluatePairs(model, baseline, data, options);
  if (baseline && !hasLabels(baseline)) throw otherKind(options);
  const { plainText, abstain } = options;
  const evaluation = await evaluate(model, await readExamples(data, options, false), { plainText, abstain, baseline });
  for (const warning of evaluation.warnings) console.error(`warning: ${warning}`);
  const names = { model: name, data: data.join(", "), baseline: options.baseline };
  return {
    json: evaluationJson(evaluation),
    text: describeEvaluation(evaluation),
    page: (requirements) => evaluationPage(evaluation, names, requirements),
  };
}

export function define(command: Command): void {
  command.argument("<model>", MODEL_HELP);
  command.argument("<data...>", "labelled files, folders or globs; of a folder with splits, its test or dev part");
  addFlags(command, flags).action(async (name: string, data: string[], given) => {
    const options = parseFlags(flags, given);
    const wanted = parseRequirements(options.require);
    const { json, text, page } = await resultsOf(name, data, options);
    const requirements = checkRequirements(wanted, json);
    if (requirements.some(({ met }) => !met)) process.exitCode = REQUIREMENT_FAILED;
    console.log(options.json ? printableJson({ ...json, ...(options.require && { requirements }) }) : text);
    for (const one of requirements) console.error(`${one.met ? "ok" : "FAILED"}: ${describeRequirement(one)}`);
    if (options.report === undefined || !page) return;
    await writeWhole(options.report, page(requirements));
    console.error(`Wrote ${options.report}.`);
  });
}
