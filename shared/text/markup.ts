import { bisectRight } from "../bisect.ts";
import { kindAt, LOWER, UPPER } from "./characters.ts";
import type { Edit } from "./markup/edit.ts";
import { removeEmphasis } from "./markup/emphasis.ts";
import { decodeEscapes } from "./markup/escapes.ts";
import { decodeReferences, removeSections, removeTags } from "./markup/html.ts";

/** A half-open range of UTF-16 offsets. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A text as a person would read it once it is rendered, aligned with the source. */
export interface PlainText {
  readonly text: string;
  /** Where the character at `offset` begins in the source. Markup just before it is left out. */
  sourceStart(offset: number): number;
  /** Where the character before `offset` ends in the source. Markup just after it is left out. */
  sourceEnd(offset: number): number;
  /** The ranges of the source that are only syntax, such as tags and emphasis marks, in order of their starts. */
  syntax(): Range[];
  /** A 1 at each offset of the source that lies strictly inside an escape or a character reference, and must not be cut. */
  insideEscapes(): Uint8Array;
}

/** The tokenizer skips other invisible characters inside a word, but takes this one for a space. */
const removeZeroWidthSpaces = (text: string): Edit[] =>
  Array.from(text.matchAll(/\u200b+/g), ({ 0: { length }, index: start }) => ({
    start,
    end: start + length,
    text: "",
  }));

/** In the order in which they nest: JSON holds HTML, whose text holds the rest. Each runs only if it may find something. */
const PASSES: readonly (readonly [trigger: RegExp, find: (text: string) => Edit[]])[] = [
  [/\\/, decodeEscapes],
  [/</, removeTags],
  [/<!/, removeSections],
  [/&/, decodeReferences],
  [/[*_~`]/, removeEmphasis],
  [/\u200b/, removeZeroWidthSpaces],
];

const ANY_TRIGGER = /[\\<&*_~`\u200b]/;

const unchanged = (offset: number): number => offset;
const noRanges = (): Range[] => [];
function noEscapes(this: PlainText): Uint8Array {
  return new Uint8Array(this.text.length + 1);
}

/** A text read as it is, markup and all. */
export const verbatim = (text: string): PlainText => ({
  text,
  sourceStart: unchanged,
  sourceEnd: unchanged,
  syntax: noRanges,
  insideEscapes: noEscapes,
});

/** Leaves a space where a removal would run two words together, as in `<i>Anna</i><i>Berg</i>`. */
function spaced(text: string, edits: readonly Edit[]): Edit[] {
  let first = 0;
  return edits.map((edit, i) => {
    if (edits[i - 1]?.end !== edit.start || edits[i - 1].text) first = edit.start;
    const joins = !edit.text && kindAt(text, first - 1) === LOWER && kindAt(text, edit.end) === UPPER;
    return joins ? { ...edit, text: " " } : edit;
  });
}

/** Applies edits that are in order and do not overlap. */
function edited(before: PlainText, edits: readonly Edit[]): PlainText {
  let text = "";
  // Where each edit's replacement begins in the new text.
  const places = edits.map((edit, i) => {
    text += before.text.slice(edits[i - 1]?.end ?? 0, edit.start) + edit.text;
    return text.length - edit.text.length;
  });
  text += before.text.slice(edits[edits.length - 1].end);

  /** The range that a character of the new text had before the edits. */
  function originOf(offset: number): Range {
    const low = bisectRight(places, offset);
    if (low === 0) return { start: offset, end: offset + 1 };
    const edit = edits[low - 1];
    const past = offset - places[low - 1] - edit.text.length;
    return past < 0 ? edit : { start: edit.end + past, end: edit.end + past + 1 };
  }

  const inSource = ({ start, end }: Range): Range => ({ start: before.sourceStart(start), end: before.sourceEnd(end) });
  return {
    text,
    sourceStart: (offset) => before.sourceStart(originOf(offset).start),
    sourceEnd: (offset) => before.sourceEnd(originOf(offset - 1).end),
    syntax: () =>
      before
        .syntax()
        .concat(edits.filter(({ syntax }) => syntax).map(inSource))
        .sort((a, b) => a.start - b.start),
    insideEscapes() {
      const inside = before.insideEscapes();
      for (const edit of edits) {
        const { start, end } = inSource(edit);
        // A tag counts as syntax throughout, even if it has escapes in it or became a space.
        if (edit.syntax) inside.fill(0, start, end);
        else if (edit.text) inside.fill(1, start + 1, end);
      }
      return inside;
    },
  };
}

/**
 * Takes the markup out of a text: JSON's escapes and HTML's character references are decoded, and tags, emphasis marks
 * and zero-width spaces are removed. It takes linear time, and text without markup is returned as it is.
 *
 * ```ts
 * const plain = plainText("Hi <b>Ren&eacute;e</b>"); // plain.text is "Hi Renée"
 * [plain.sourceStart(3), plain.sourceEnd(8)];        // [6, 18]
 * ```
 */
export function plainText(source: string): PlainText {
  let plain = verbatim(source);
  if (!ANY_TRIGGER.test(source)) return plain;
  for (const [trigger, find] of PASSES) {
    const edits = trigger.test(plain.text) ? find(plain.text) : [];
    if (edits.length > 0) plain = edited(plain, spaced(plain.text, edits));
  }
  return plain;
}
