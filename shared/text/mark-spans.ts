import type { Range } from "./markup.ts";

/**
 * A range of a text as pieces to display: plain strings, and what `mark` makes of each span and the pieces inside it.
 * The spans lie within the range and do not cross, and each comes before those inside it.
 */
export function markSpans<S extends Range, Mark>(
  text: string,
  spans: readonly S[],
  mark: (span: S, inside: (string | Mark)[]) => Mark,
  range: Range = { start: 0, end: text.length },
): (string | Mark)[] {
  let next = 0;
  function piecesOf({ start, end }: Range): (string | Mark)[] {
    const pieces: (string | Mark)[] = [];
    let at = start;
    while (next < spans.length && spans[next].start < end) {
      const span = spans[next++];
      pieces.push(text.slice(at, span.start), mark(span, piecesOf(span)));
      at = span.end;
    }
    return [...pieces, text.slice(at, end)];
  }
  return piecesOf(range);
}
