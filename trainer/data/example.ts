import type { Span } from "../../shared/tagging/schemes.ts";

/** Where an example was read, for messages. Lines count from 1. */
export interface Origin {
  readonly file: string;
  readonly line: number;
}

/** What every reader yields. */
export interface Example {
  readonly text: string;
  /** Present if the source came as one sentence of tokens. `text` is then exactly `tokens.join(" ")`. */
  readonly tokens?: readonly string[];
  /** Entities, as UTF-16 offsets into `text`, in order and not overlapping. Absent if the source has no such labels. */
  readonly spans?: readonly Span[];
  /** Classes of the whole text. Absent if the source has no such labels. */
  readonly labels?: readonly string[];
  readonly origin: Origin;
}
