import { SpanletError } from "../errors.ts";

export const OFFSET_UNITS = ["utf16", "codepoint", "utf8"] as const;

/** What an offset counts: JavaScript's string indexes, Python's, or bytes. */
export type OffsetUnit = (typeof OFFSET_UNITS)[number];

/** A lone surrogate counts as three bytes, the size of the U+FFFD that stands for it in UTF-8. */
const utf8Length = (code: number): number => (code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4);

/**
 * Returns a function that turns UTF-16 offsets into `text` into another unit. It goes on from the offset before, so
 * offsets given in about rising order cost one pass over the text.
 */
export function offsetConverter(text: string, unit: OffsetUnit): (offset: number) => number {
  if (unit === "utf16") return (offset) => offset;
  if (!OFFSET_UNITS.includes(unit))
    throw new SpanletError(`offsets is "${unit}". Use one of: ${OFFSET_UNITS.join(", ")}.`);
  let at = 0;
  let counted = 0;
  return (offset) => {
    while (at > offset) {
      at -= (text.codePointAt(at - 2) ?? 0) > 0xffff ? 2 : 1;
      counted -= unit === "utf8" ? utf8Length(text.codePointAt(at) as number) : 1;
    }
    while (at < offset) {
      const code = text.codePointAt(at) as number;
      counted += unit === "utf8" ? utf8Length(code) : 1;
      at += code > 0xffff ? 2 : 1;
    }
    return counted;
  };
}
