import { bisector } from "d3-array";
import type { Span } from "../../shared/text/schemes.ts";
import type { EncodedText, TokenLabels } from "./corpus.ts";

/** Tokens [from, to) of a text. Its labels count tokens from `from`. */
export interface Segment extends TokenLabels {
  readonly text: EncodedText;
  readonly from: number;
  readonly to: number;
}

export interface Token {
  /** Its entry in the lexicon. */
  readonly entry: number;
  /** What lies before it. */
  gap: number;
  /** Its number among the tokens of the passage's segments. One that augmentation added has none. */
  readonly place?: number;
}

/** One training sequence: a few segments in a row, with whatever augmentation has added. */
export interface Passage extends TokenLabels {
  readonly segments: readonly Segment[];
  readonly tokens: readonly Token[];
}

export const shifted = <S extends Span>(spans: readonly S[], by: number): S[] =>
  spans.map((span) => ({ ...span, start: span.start + by, end: span.end + by }));

const byStart = bisector(({ start }: Span) => start);

/** The spans that lie wholly in [from, to), found by binary search among spans in order of their starts. */
function within<S extends Span>(spans: readonly S[], from: number, to: number): S[] {
  const [first, last] = [from, to].map((token) => byStart.left(spans, token));
  return shifted(
    spans.slice(first, last).filter(({ end }) => end <= to),
    -from,
  );
}

export const segmentOf = (text: EncodedText, from: number, to: number): Segment => ({
  text,
  from,
  to,
  spans: within(text.spans, from, to),
  candidates: text.candidates && within(text.candidates, from, to),
});

/** Concatenates segments that a teacher labelled, or segments that none did. */
export function passageOf(segments: readonly Segment[]): Passage {
  const tokens: Token[] = [];
  const offsets = segments.map(({ text: { entries, gaps }, from, to }) => {
    for (let token = from; token < to; token++)
      tokens.push({ entry: entries[token], gap: gaps[token], place: tokens.length });
    return tokens.length - (to - from);
  });
  return {
    segments,
    tokens,
    spans: segments.flatMap(({ spans }, i) => shifted(spans, offsets[i])),
    candidates: segments[0].candidates && segments.flatMap(({ candidates = [] }, i) => shifted(candidates, offsets[i])),
  };
}
