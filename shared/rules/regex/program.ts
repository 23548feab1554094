import { bisectRight } from "../../bisect.ts";

/** Consumes one character of the set `sets[arg]`. */
export const CHARACTER = 0;
/** Tries `next`, and `arg` if that fails. */
export const SPLIT = 1;
/** Goes on if all the conditions in the bit mask `arg` hold. */
export const ASSERT = 2;
/** Records the position as the start (`arg` 0) or the end (1) of the entity. */
export const SAVE = 3;
export const MATCH = 4;
export const FAIL = 5;

// The conditions of an assertion, numbered as in RE2.
export const BEGIN_LINE = 1;
export const END_LINE = 2;
export const BEGIN_TEXT = 4;
export const END_TEXT = 8;
export const WORD_BOUNDARY = 16;
export const NO_WORD_BOUNDARY = 32;

/** `join` numbers the instructions that more than one edge leads to, and is -1 for the others. */
export type Instruction = [op: number, next: number, arg: number, join: number];

/** Code points as sorted, inclusive ranges: `[first, last, first, last, ...]`. */
export type CharacterSet = readonly number[];

/** A regular expression as a Thompson NFA that starts at instruction 0. It is plain data, which a build can store. */
export interface Program {
  readonly instructions: readonly Instruction[];
  readonly sets: readonly CharacterSet[];
  readonly joins: number;
  /** Whether a group marks the entity. If none does, it is the whole match. */
  readonly grouped: boolean;
  /** The sets that a match can begin with. */
  readonly first: readonly number[];
  /** Characters that every match contains. */
  readonly required: readonly string[];
}

export function contains(set: CharacterSet, code: number): boolean {
  const passed = bisectRight(set, code);
  return passed % 2 === 1 || (passed > 0 && set[passed - 1] === code);
}
