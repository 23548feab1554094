import { bisectLeft, bisectRight } from "d3-array";
import { layersOf } from "../../shared/heads/tags/nesting.ts";
import { kindAt, SPACE } from "../../shared/text/characters.ts";
import { CUTS } from "../../shared/text/cuts.ts";
import { GivenTokens } from "../../shared/text/given-tokens.ts";
import type { Range } from "../../shared/text/markup.ts";
import { readText, sourceTokens } from "../../shared/text/read.ts";
import { type Span, tagsToSpans } from "../../shared/text/schemes.ts";
import { type Tokens, tokenize } from "../../shared/text/tokenizer.ts";
import type { Example } from "./example.ts";
import { longestFirst, MOST_DEPTH } from "./overlaps.ts";

/** The finest tokens that a model can cut a text into, as ranges of that text. Any run of them can be a span. */
export const finestTokens = (text: string): Tokens => sourceTokens(readText(text, CUTS));

/** An example's own tokens if it came with any, or else the tokenizer's. */
export const tokensOf = ({ text, tokens }: Pick<Example, "text" | "tokens">): Tokens =>
  tokens ? new GivenTokens(tokens) : tokenize(text);

/** The spans that tags mark, as offsets into `tokens.join(" ")`. */
export function taggedSpans(tokens: readonly string[], tags: readonly string[]): Span[] {
  const spans = tagsToSpans(tags);
  return spans.length === 0 ? spans : toCharacterSpans(spans, new GivenTokens(tokens));
}

export const toCharacterSpans = (spans: readonly Span[], { starts, ends }: Tokens): Span[] =>
  spans.map(({ start, end, label }) => ({ start: starts[start], end: ends[end - 1], label }));

/** The tokens that each span touches. Two spans may touch one token, and a span none. */
export const touchedTokens = (spans: readonly Span[], { starts, ends }: Tokens): Span[] =>
  spans.map(({ start, end, label }) => ({ start: bisectRight(ends, start), end: bisectLeft(starts, end), label }));

/** The outermost character spans as token spans that do not overlap. A token that two spans share goes to the first. */
export function toTokenSpans(spans: readonly Span[], tokens: Tokens): Span[] {
  const kept: Span[] = [];
  for (const span of touchedTokens(spans, tokens)) {
    const start = Math.max(span.start, kept.at(-1)?.end ?? 0);
    if (start < span.end) kept.push({ ...span, start });
  }
  return kept;
}

/** As `toTokenSpans`, with the spans inside others too. */
export function toNestedTokenSpans(spans: readonly Span[], tokens: Tokens): Span[] {
  const layers = layersOf(spans).map((layer) => toTokenSpans(layer, tokens));
  return layers.length === 1 ? layers[0] : longestFirst(layers.flat(), undefined, MOST_DEPTH);
}

/** A range without the white space at its ends. */
export function trimmed(text: string, { start, end }: Range): Range {
  while (start < end && kindAt(text, start) === SPACE) start++;
  while (end > start && kindAt(text, end - 1) === SPACE) end--;
  return { start, end };
}

/** The range grown to whole tokens if it cuts one, or else undefined. */
export function widened(range: Range, tokens: Tokens): Range | undefined {
  const [first, after] = [bisectRight(tokens.ends, range.start), bisectLeft(tokens.starts, range.end)];
  const start = Math.min(range.start, tokens.starts[first] ?? range.start);
  const end = Math.max(range.end, tokens.ends[after - 1] ?? range.end);
  return start < range.start || end > range.end ? { start, end } : undefined;
}
