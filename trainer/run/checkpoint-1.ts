// The migration of format 1's checkpoints. They hold weights but no vocabularies, so those are built again from the data
// by format 1's rules. The weights then move to the new run's vocabularies, which leave out the rare words.

import { renameFormat1 } from "../../shared/file/format-1.ts";
import { describeNetwork, parametersOf } from "../../shared/file/spec.ts";
import { sizeOf } from "../../shared/onnx/tensor.ts";
import { tokenize } from "../../shared/text/tokenizer.ts";
import type { TrainingExample } from "../corpus/dataset.ts";
import { toCharacterSpans, toTokenSpans } from "../data/tokens.ts";
import type { Weights } from "../model/weights.ts";
import { scheduleFor } from "../settings/defaults.ts";
import { isBundledName } from "../system/bundled.ts";
import { assemble, type Design } from "./assemble.ts";
import { changesBetween, FROM_MODEL, type Identity, identityOf } from "./identity.ts";
import type { Prepared } from "./prepare.ts";
import type { SavedRun } from "./state.ts";

/** Format 1 widened people's spans to whole tokens before it took the data's digest. */
function onWholeTokens(example: TrainingExample): TrainingExample {
  if (example.tokens || example.candidates || !example.spans?.length) return example;
  const tokens = tokenize(example.text);
  return { ...example, spans: toCharacterSpans(toTokenSpans(example.spans, tokens), tokens) };
}

export async function migrateCheckpoint1(
  identity: Identity,
  groups: Record<string, Weights>,
  run: Prepared,
): Promise<SavedRun> {
  const { dataset, settings } = run.design;
  const design: Design = {
    ...run.design,
    dataset: { ...dataset, train: dataset.train.map(onWholeTokens) },
    settings: { ...settings, keepRareWords: true },
    cuts: [],
    verbatim: true,
  };
  const { parts, sampler } = await assemble(design);
  const schedule = scheduleFor(settings, sampler.lengths, 1);
  const current = identityOf(design, schedule, parts);
  // Format 1 had neither setting. A bundled model's file changes between releases, so only the shapes can vouch for it.
  const unchecked = ["--augment", "--keep-rare-words", ...(isBundledName(settings.from ?? "") ? [FROM_MODEL] : [])];
  // Word vectors that came from one are rebuilt from today's, and so are close but not equal.
  if (isBundledName(settings.from ?? settings.vectors ?? "ner-en")) unchecked.push("the vectors");
  // For the same reason, a bundled teacher's labels may differ.
  if ("teacher" in settings && isBundledName(String(settings.teacher)))
    unchecked.push("the training data", "the dev data");
  const changes = changesBetween(
    { ...identity, ...Object.fromEntries(unchecked.map((key) => [key, current[key]])) },
    current,
  );

  const [head] = parts.manifest.heads;
  const renamed = Object.fromEntries(
    Object.entries(groups).map(([group, values]) => [group, renameFormat1(values, head.name)]),
  );
  const fits = parametersOf(describeNetwork(parts)).every(
    ({ name, shape }) => renamed.weights[name]?.length === sizeOf(shape),
  );
  // Format 1 cut the data into other sequences, so its epochs had another number of steps.
  const stepScale = run.feed.stepsPerEpoch / Math.ceil(sampler.lengths.length / schedule.batchSize);
  return { stepScale, changes: fits || changes.length > 0 ? changes : ["the vocabulary"], parts, groups: renamed };
}
