import type { Span } from "./tagging/schemes.ts";
import type { OffsetUnit } from "./text/offsets.ts";

/** A text of any length, or one sentence already cut into tokens. Offsets into tokens index `tokens.join(" ")`. */
export type Input = string | { readonly tokens: readonly string[] };

export interface Entity extends Span {
  readonly text: string;
  /** The probability that exactly this span has this label. */
  readonly score: number;
}

export interface Tagging {
  /** In order, and never overlapping. */
  readonly entities: Entity[];
  /** One IOB2 tag for each token, if the input came as tokens. */
  readonly tags?: string[];
}

export interface PredictOptions {
  /** What `start` and `end` count. The default, `"utf16"`, suits `text.slice(start, end)`. */
  readonly offsets?: OffsetUnit;
}

interface ModelInfo {
  readonly labels: readonly string[];
  /** The name of the engine that runs it. */
  readonly engine: string;
  /** What the file scored on dev data when it was trained, as fractions of 1. */
  readonly scores: Readonly<Record<string, number>>;
}

export interface Tagger extends ModelInfo {
  readonly task: "ner";
  predict(input: Input, options?: PredictOptions): Promise<Tagging>;
  /** Faster than a call for each input, and gives the same answers. */
  predictMany(inputs: readonly Input[], options?: PredictOptions): Promise<Tagging[]>;
}

export type Model = Tagger;
