import type { Span } from "../../shared/text/schemes.ts";

/** Where an example was read, for messages. Lines count from 1. */
export interface Origin {
  readonly file: string;
  readonly line: number;
  /** The place in a JSON array, from 1, since a whole export is often on one line. */
  readonly item?: number;
}

/** A line of a BSNLP key: one form of a name, with no offsets. */
export interface Mention {
  readonly text: string;
  readonly label: string;
  /** What the forms of one entity share. */
  readonly entity: string;
}

/** What every reader yields. */
export interface Example {
  readonly text: string;
  /** Present if the source came as one sentence of tokens. `text` is then exactly `tokens.join(" ")`. */
  readonly tokens?: readonly string[];
  /**
   * Entities, as UTF-16 offsets into `text`, in order. One may lie wholly inside another, which it then follows, but no two
   * cross. Absent if the source has no such labels.
   */
  readonly spans?: readonly Span[];
  /** Classes of the whole text. Absent if the source has no such labels. */
  readonly labels?: readonly string[];
  /** What the examples cut from one document share. No other document has the same value. */
  readonly document?: string;
  /** The value of the `--group` column. */
  readonly group?: string;
  /** The key that BSNLP's metrics score against, of which `spans` is a projection. */
  readonly mentions?: readonly Mention[];
  readonly origin: Origin;
}

/** The label of each of an example's spans, and its classes. */
export const labelsOf = ({ spans = [], labels = [] }: Example): string[] => [
  ...spans.map(({ label }) => label),
  ...labels,
];

/** How often each label occurs, in order of first sight. */
export function countLabels(examples: readonly Example[], only?: "spans" | "labels"): Map<string, number> {
  const counts = new Map<string, number>();
  const add = (label: string): unknown => counts.set(label, (counts.get(label) ?? 0) + 1);
  for (const { spans, labels } of examples) {
    if (spans && only !== "labels") for (const { label } of spans) add(label);
    if (labels && only !== "spans") for (const label of labels) add(label);
  }
  return counts;
}
