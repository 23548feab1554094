import { availableParallelism } from "node:os";
import { sum } from "d3-array";
import { Featurizer } from "../../shared/embedder/featurizer.ts";
import type { ModelFile } from "../../shared/file/model-file.ts";
import { describeNetwork } from "../../shared/file/spec.ts";
import { Random } from "../../shared/random.ts";
import { CUTS } from "../../shared/text/cuts.ts";
import type { Window } from "../../shared/text/windows.ts";
import { cutsNeededBy } from "../corpus/corpus.ts";
import { type Dataset, lengthOf } from "../corpus/dataset.ts";
import { type Noise, noisyFeaturizer } from "../corpus/noise.ts";
import { passageOf, type Segment } from "../corpus/passage.ts";
import { forecast } from "../fine-tuning/forecast.ts";
import type { Tunable } from "../fine-tuning/tunable.ts";
import { TunedEncoder } from "../fine-tuning/tuned-encoder.ts";
import { restoreWeights } from "../model/quantise.ts";
import { inputsOf, type Targets } from "../model/shard.ts";
import { transfer } from "../model/transfer.ts";
import { initialWeights } from "../model/weights.ts";
import { scheduleFor } from "../settings/defaults.ts";
import { fineTuningDefaults, fineTuningSchedule } from "../settings/fine-tuning.ts";
import { resolveSettings } from "../settings/resolve.ts";
import type { Settings } from "../settings/schema.ts";
import { inBatches, type Reporter } from "../system/progress.ts";
import { whole } from "../system/terminal.ts";
import { ContextCache, openContext, reopenContext } from "../transformers/context.ts";
import { type Assembly, assemble, type Design } from "./assemble.ts";
import { feedOf, type Source } from "./batches.ts";
import { kindsFor } from "./kinds.ts";
import type { OpenRun, Trainable } from "./supervise.ts";

/** A run that is ready for its first step. */
export interface Prepared extends Trainable, Pick<Assembly, "objectives"> {
  readonly design: Design;
  /** A transformer is either frozen, and has its states kept here, or is fine-tuned as the `encoder`. */
  readonly context?: ContextCache;
  readonly encoder?: TunedEncoder;
}

/** With a `backend`, fine-tuning says what it will take there. */
type Surroundings = Reporter & Pick<Design, "open"> & Partial<Pick<OpenRun, "tunable" | "backend">>;

/** The share of small data that a transformer's one held-out run trains on. */
const HELD_OUT_RUN = 0.75;

/** The frozen transformer that the run asks for, or that the model of `--from` reads. */
async function contextFor({ transformer, out }: Settings, earlier?: ModelFile): Promise<ContextCache | undefined> {
  const inherited = earlier?.manifest.embedder.transformer;
  if (!transformer && !inherited) return undefined;
  return new ContextCache(
    await (inherited ? reopenContext(inherited, earlier.name, out) : openContext(transformer as string, out)),
  );
}

const windowOf = ({ text, from, to }: Segment): Window => ({ source: text.source, from, to, first: from, last: to });

function itemsOf({ sampler }: Assembly): Window[] {
  const random = new Random("context");
  return sampler.lengths.map((_, item) => windowOf(sampler.segment(item, random, 0)));
}

async function fillContext(
  context: ContextCache | Tunable,
  windows: readonly Window[],
  reporter: Reporter,
): Promise<void> {
  const describe = (done: number): string =>
    `the transformer has read ${whole(done)} of ${whole(windows.length)} sentences`;
  await inBatches(windows, 256, reporter, describe, (batch) => context.fill(batch));
}

/** Turns a corpus into shards, with augmentation, noise and each head's targets. */
export function sourceOf(
  assembly: Omit<Assembly, "vectorsNote">,
  settings: Noise,
  context?: ContextCache,
  encoder?: TunedEncoder,
): Source {
  const { parts, corpus, sampler, augmentation, objectives } = assembly;
  const { embedder } = describeNetwork(parts);
  const featurise = noisyFeaturizer(corpus.lexicon, new Featurizer(embedder, parts.tensors), settings);
  const shard: Source["shard"] = (groups, random, epoch) => {
    const passages = groups.map((items) => {
      const passage = passageOf(items.map((item) => sampler.segment(item, random, epoch)));
      return augmentation?.apply(passage, random) ?? passage;
    });
    const inputs = inputsOf(embedder, featurise(passages, random));
    const targets: Record<string, Targets> = {};
    for (const objective of objectives) {
      const { bags, ...own } = objective.targets(passages, random);
      // With nothing to predict, as when no entity has another inside it, a head sits the step out.
      if (own.gold.length > 0 || !own.parents) targets[objective.head.name] = own;
      Object.assign(inputs.bags, bags);
    }
    const windows = passages.flatMap(({ segments }) => segments.map(windowOf));
    const hides = settings.wordDropout > 0 ? () => random.float() < settings.wordDropout : undefined;
    const { pieces, bags } = encoder?.inputsOf(windows, hides) ?? {};
    Object.assign(inputs.bags, bags);
    return { ...inputs, context: context?.read(windows), pieces, targets, seed: random.below(2 ** 32) };
  };
  return { sampler, shard };
}

/** Builds the model that suits a dataset, with its initial weights. `kinds` are its heads, by default those that the data calls for. */
export async function prepare(
  given: Settings,
  dataset: Dataset,
  earlier: ModelFile | undefined,
  reporter: Surroundings,
  kinds = kindsFor(dataset, given.nested, reporter.log),
): Promise<Prepared> {
  const { tunable, backend } = reporter;
  const length = lengthOf(dataset.train);
  const defaults = tunable && fineTuningDefaults(given, tunable.bert.shape, tunable.tuning.frozenLayers);
  const resolved = resolveSettings(given, dataset.task, earlier, length, kinds.includes("classes"), defaults);
  const context = tunable ? undefined : await contextFor(given, earlier);
  const transformer = (tunable ?? context?.context)?.source;
  const needed = [...cutsNeededBy(dataset.train), ...(earlier?.manifest.embedder.cuts ?? [])];
  const cuts = dataset.task === "lm" ? [] : CUTS.filter((cut) => needed.includes(cut));
  const design: Design = {
    dataset,
    settings: { ...resolved, transformer: transformer?.name },
    kinds,
    earlier,
    open: reporter.open,
    cuts,
    transformer,
  };

  const assembly = await assemble(design);
  const { sampler, objectives } = assembly;
  if (cuts.length > 0) reporter.log(`words are also cut at ${cuts.join(" and ")}, where the data's spans begin or end`);
  if (!tunable) reporter.log(`vectors: ${assembly.vectorsNote}`);
  const encoder = tunable && new TunedEncoder(tunable, itemsOf(assembly));
  const parts = encoder?.within(assembly.parts) ?? assembly.parts;
  const settings = {
    ...design.settings,
    ...(encoder
      ? fineTuningSchedule(resolved, encoder.lengths, availableParallelism())
      : scheduleFor(resolved, sampler.lengths, availableParallelism(), parts.manifest.embedder.frozen)),
  };
  if (encoder && backend) {
    const devPieces = (sum(encoder.lengths) * lengthOf(dataset.dev)) / length;
    const runs = dataset.dev.length > 0 ? 1 : 1 + HELD_OUT_RUN;
    for (const line of await forecast(backend.ops, encoder, { ...settings, devPieces, runs })) reporter.log(line);
  }
  const weights = Object.assign(
    initialWeights(describeNetwork(parts), settings.seed),
    ...objectives.map(({ initial }) => initial),
    encoder?.initialWeights(),
  );
  if (earlier) transfer(earlier, (parameter) => restoreWeights(earlier.tensors, parameter), parts, weights);
  const reader = tunable ?? context;
  if (reader) await fillContext(reader, itemsOf(assembly), reporter);
  return {
    design,
    settings,
    parts,
    objectives,
    weights,
    context,
    encoder,
    feed: feedOf(sourceOf(assembly, settings, context, encoder), settings.batchSize, settings.seed),
  };
}
