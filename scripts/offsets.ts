import type { Range } from "../shared/text/markup.ts";

/** Python's offsets as JavaScript's. */
export function inUtf16<S extends Range>(text: string, spans: readonly S[]): S[] {
  const characters = [...text];
  const convert = (offset: number): number => characters.slice(0, offset).join("").length;
  return spans.map((span) =>
    characters.length === text.length ? span : { ...span, start: convert(span.start), end: convert(span.end) },
  );
}
