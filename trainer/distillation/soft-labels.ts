import { SpanletError } from "../../shared/errors.ts";
import { probabilitiesOf } from "../../shared/heads/classes/branches.ts";
import type { ScoredSpan } from "../../shared/text/schemes.ts";
import type { TrainingExample } from "../corpus/dataset.ts";
import { LabelMap } from "../data/label-map.ts";
import type { Answer, ScoredRange } from "./answers.ts";

/** The student's name for each of the teacher's labels, or "" for one that it does not learn. */
export type LabelNames = ReadonlyMap<string, string>;

/**
 * After `--map-label`, a label takes the labelled data's spelling. One that such data never has is dropped: to that
 * data it is no entity, or no class, and the two would teach the opposite.
 */
export function namesFor(
  labels: readonly string[],
  wanted: ReadonlySet<string>,
  mapLabel: readonly string[] | undefined,
  log: (line: string) => void,
): LabelNames {
  if (labels.length === 0) return new Map();
  const map = new LabelMap(mapLabel);
  const spellings = new Map([...wanted].map((label) => [label.toLowerCase(), label]));
  const nameOf = (label: string): string =>
    wanted.size === 0 || wanted.has(label) ? label : (spellings.get(label.toLowerCase()) ?? "");
  const names = new Map(labels.map((label) => [label, nameOf(map.get(label))]));
  const dropped = labels.filter((label) => !names.get(label));
  if (dropped.length === labels.length) {
    throw new SpanletError(
      `None of the teacher's labels (${labels.join(", ")}) is ${wanted.size > 0 ? `in the data (${[...wanted].join(", ")})` : "left"}. ` +
        "Say which is which with --map-label TEACHERS=YOURS.",
    );
  }
  if (dropped.length > 0)
    log(`leaving out the teacher's ${dropped.join(", ")}; --map-label OLD=NEW keeps a label under another name`);
  return names;
}

export const taughtAmong = (names: LabelNames): string[] => [...new Set(names.values())].filter(Boolean);

/** How a classifier's logits become probabilities. */
export interface Softening {
  readonly temperature: number;
  readonly multiLabel: boolean;
  /** From this probability on, the teacher's choice rules out the labels that it does not know. */
  readonly sure?: number;
}

function softClasses(
  logits: readonly number[],
  names: LabelNames,
  { temperature, multiLabel, sure }: Softening,
): Partial<TrainingExample> {
  const kept = [...names.values()].flatMap((label, i) => (label ? { label, logit: logits[i] / temperature } : []));
  const probabilities = probabilitiesOf(
    Float32Array.from(kept, ({ logit }) => logit),
    multiLabel,
  );
  const merged = new Map<string, number>();
  kept.forEach(({ label }, i) => void merged.set(label, Math.min(1, (merged.get(label) ?? 0) + probabilities[i])));
  const ranked = [...merged].sort((a, b) => b[1] - a[1]);
  const labels = multiLabel ? ranked.filter(([, probability]) => probability >= 0.5) : ranked.slice(0, 1);
  const conclusive = sure !== undefined && Math.max(...probabilitiesOf(new Float32Array(logits), multiLabel)) >= sure;
  return { labels: labels.map(([label]) => label), probabilities: merged, conclusive };
}

/** Makes a text and the teacher's answer to it into an example with soft labels. */
export function withSoftLabels(
  example: TrainingExample,
  answer: Answer,
  { entities, classes }: Record<"entities" | "classes", LabelNames>,
  softening: Softening,
): TrainingExample {
  const spansOf = (ranges: readonly ScoredRange[] = []): ScoredSpan[] =>
    ranges
      .map(([start, end, label, score]) => ({ start, end, label: entities.get(label) ?? "", score }))
      .filter(({ label }) => label);
  return {
    ...example,
    ...(classes.size > 0 && softClasses(answer.logits ?? [], classes, softening)),
    ...(entities.size > 0 && { spans: spansOf(answer.entities), candidates: spansOf(answer.candidates) }),
  };
}
