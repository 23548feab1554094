import { createHash } from "node:crypto";
import type { ModelParts } from "../../shared/file/manifest.ts";
import type { TrainingExample } from "../corpus/dataset.ts";
import { dataOptions } from "../data/options.ts";
import { DEFAULTS, type Schedule } from "../settings/defaults.ts";
import { kebab } from "../settings/kebab.ts";
import { wordTableOf } from "../vectors/choose.ts";
import type { Design } from "./assemble.ts";

/** Everything that decides a run's result, by the name that a message gives it. */
export type Identity = Readonly<Record<string, string>>;

export const FROM_MODEL = "the model of --from";

const flagOf = (key: string): string => `--${kebab(key)}`;

/** Settings that a resumed run may change: they say where things are, how to read them, or how to run. */
const INCIDENTAL = new Set(
  [
    ...["data", "dev", "out", "from", "vectors", "teacher", "gold", "exclude", "cache"],
    ...["sentenceTeacher", "sentenceData"],
    ...Object.keys(dataOptions.shape),
    ...["backend", "threads", "resume", "maxDrop"],
    // It shows in the data's digest.
    "nested",
    ...["description", "modelLanguage", "sample", "licence", "credit", "recognisers"],
  ].map(flagOf),
);

export function digest(pieces: Iterable<string | Uint8Array>): string {
  const hash = createHash("sha256");
  for (const piece of pieces) hash.update(piece);
  return hash.digest("base64");
}

export const digestExamples = (examples: readonly TrainingExample[]): string =>
  digest(
    examples.map(
      ({ text, tokens, spans, labels, candidates, probabilities }) =>
        JSON.stringify([text, tokens?.length, spans, labels]) +
        (JSON.stringify(candidates ?? (probabilities && [...probabilities])) ?? ""),
    ),
  );

/** What any run's identity has, beside its data. */
export function networkIdentity(settings: object, parts: ModelParts, earlier: Design["earlier"]): Identity {
  const { maxVectors, vectorWidth } = DEFAULTS;
  const all = Object.entries({ maxVectors, vectorWidth, ...settings });
  return {
    "the vectors": digest(Object.values(wordTableOf(parts)).map(({ bytes }) => bytes)),
    [FROM_MODEL]: digest(earlier ? [earlier.bytes] : []),
    ...Object.fromEntries(
      all.map(([key, value]) => [flagOf(key), String(value)]).filter(([flag]) => !INCIDENTAL.has(flag)),
    ),
  };
}

export const identityOf = (
  { dataset, settings, earlier }: Design,
  schedule: Schedule,
  parts: ModelParts,
): Identity => ({
  "the training data": digestExamples(dataset.train),
  "the dev data": digestExamples(dataset.dev),
  ...networkIdentity({ ...settings, ...schedule }, parts, earlier),
});

/** What differs between a checkpoint's run and this one. A setting that only one of them has is a difference too. */
export function changesBetween(saved: Identity, current: Identity): string[] {
  const changes: string[] = [];
  for (const key of new Set([...Object.keys(saved), ...Object.keys(current)])) {
    const [was, is] = [saved[key], current[key]].map(String);
    if (was === is || INCIDENTAL.has(key)) continue;
    changes.push(key.startsWith("--") ? `${key} (was ${was === "undefined" ? "not given" : was})` : key);
  }
  return changes;
}
