import { SpanletError } from "./errors.ts";
import type { Input } from "./model.ts";

/** The text of an input. Callers without types get a clear error here, and not a wrong answer later. */
export function textOf(input: Input): string {
  if (typeof input === "string") return input;
  if (Array.isArray(input?.tokens) && input.tokens.every((token) => typeof token === "string")) {
    return input.tokens.join(" ");
  }
  throw new SpanletError("An input is a string, or { tokens: [strings] }. For several inputs, call predictMany.");
}

/** Scores are given to four decimals: the digits beyond differ between engines. */
export const rounded = (score: number): number => Math.round(score * 1e4) / 1e4;
