import type { Span } from "../text/schemes.ts";

/** The label of a rule that removes an entity. */
export const NO_ENTITY = "O";

/** What a rule does where it matches. */
export interface Action {
  readonly label: string;
  /** Whether it wins against the model's entities that it overlaps. If unset, it loses only inside a longer one. */
  readonly override?: boolean;
  /** How sure a recogniser is. Phrases and expressions are certain, and have none. */
  readonly score?: number;
  /** The recogniser that made the match. */
  readonly recogniser?: string;
}

/** In UTF-16 offsets. */
export type Match = Span & Action;

export const matchOf = (start: number, end: number, { label, override, score, recogniser }: Action): Match =>
  score === undefined ? { start, end, label, override } : { start, end, label, override, score, recogniser };

export interface Finder {
  /** Reports the matches in a text, in order of their starts. They may overlap. */
  find(text: string, report: (start: number, end: number, action: Action) => void): void;
  /** If set, the finder is also given the text folded, except for these characters. */
  readonly unfolded?: string;
}
