import { plainText } from "../text/markup.ts";
import { forEachScalar, jsonRanges } from "./json.ts";

// What a character is to the formats around it. These are bits, and a character of plain text has none.

/** Part of a tag or an emphasis mark. */
export const MARKUP = 1;
/** Within markup: the value of an attribute that taggers do not read, such as `class`. */
export const TAG_VALUE = 2;
/** Within markup: a name unlike those of HTML, which may be data, as in `<ORD-123456>`. */
export const TAG_NAME = 4;
/** JSON's brackets, quotes, separators and the white space between them. */
export const JSON_SYNTAX = 8;
export const JSON_STRING = 16;
/** A number, `true`, `false` or `null`. */
export const JSON_LITERAL = 32;
/** It continues an escape or a character reference, so the text must not be cut before it. */
export const CONTINUATION = 64;

/** In a tag as it is written, perhaps within JSON: an escape, an attribute's value, or a name. */
const TAG_PART = /\\+(?:u[\da-f]{4}|.)|=\s*(?:\\*"([^"\\]*)|'([^'\\]*)|([^\s<>"'\\]+))|([a-z][\w:.-]*)/gi;
const USUAL_NAME = /^(?:[a-z:-]+|[A-Z]+)\d?$/;
const REFERENCE = /&#?\w+;/g;

export interface Structure {
  /** The bits above, for each character. */
  readonly kinds: Uint8Array;
  readonly isHtml: boolean;
}

/** Finds the markup, the escapes and the JSON in a text. It returns undefined if there is none. */
export function structureOf(text: string): Structure | undefined {
  const plain = plainText(text);
  const json = jsonRanges(text);
  let isHtml = text.search(REFERENCE) >= 0;
  if (plain.text === text && json.length === 0 && !isHtml) return undefined;

  const kinds = plain.insideEscapes().map((inside) => inside * CONTINUATION);
  function mark(start: number, end: number, kind: number, instead = 0): void {
    for (let at = start; at < end; at++) kinds[at] = (kinds[at] & ~instead) | kind;
  }

  for (const { start, end } of plain.syntax()) {
    mark(start, end, MARKUP);
    for (const { 0: part, 1: double, 2: single, 3: bare, 4: name, index } of text
      .slice(start, end)
      .matchAll(TAG_PART)) {
      isHtml = true;
      const partEnd = start + index + part.length;
      if (name === undefined) mark(partEnd - (double ?? single ?? bare ?? "").length, partEnd, TAG_VALUE);
      else if (!USUAL_NAME.test(name)) mark(start + index, partEnd, TAG_NAME);
    }
  }
  // The plain text leaves two kinds of reference undecoded: those within markup, and those that only HTML 5 names.
  for (const { 0: reference, index } of text.matchAll(REFERENCE)) {
    mark(index + 1, index + reference.length, CONTINUATION);
  }
  for (const { start, end } of json) {
    mark(start, end, JSON_SYNTAX);
    forEachScalar(text.slice(start, end), (from, to, quoted) => {
      mark(start + from, start + to, quoted ? JSON_STRING : JSON_LITERAL, JSON_SYNTAX);
    });
  }
  return { kinds, isHtml };
}
