// Text whose entities are marked within it, so that it can be cut, joined and wrapped without keeping offsets.

import type { Span } from "../../shared/text/schemes.ts";

/** A label is written as one character of the private use area, which no change of case or escaping touches. */
const LABELS = ["PER", "ADDRESS", "EMAIL", "PHONE", "CARD", "IBAN", "ID", "IP", "USERNAME", "SECRET", "DOB"];
const CLOSE = "\ue0ff";
const FIRST = 0xe000;
const MARKS = /[\ue000-\ue0ff]/g;

export interface Labelled {
  readonly text: string;
  readonly spans: readonly Span[];
}

export const withoutMarks = (text: string): string => text.replace(MARKS, "");

export function mark(label: string, value: string): string {
  if (!LABELS.includes(label)) throw new Error(`pii-en has no label ${label}.`);
  return String.fromCharCode(FIRST + LABELS.indexOf(label)) + withoutMarks(value).trim() + CLOSE;
}

/** Marks spans that are in order and disjoint. `rewrite` may give each another value. */
export function marked({ text, spans }: Labelled, rewrite = (value: string, _label: string): string => value): string {
  const parts = spans.map(
    ({ start, end, label }, i) =>
      withoutMarks(text.slice(spans[i - 1]?.end ?? 0, start)) + mark(label, rewrite(text.slice(start, end), label)),
  );
  return parts.join("") + withoutMarks(text.slice(spans.at(-1)?.end ?? 0));
}

export function unmarked(text: string): Labelled {
  const spans: Span[] = [];
  let removed = 0;
  let open = { start: 0, label: "" };
  for (const { 0: sign, index } of text.matchAll(MARKS)) {
    const at = index - removed++;
    if (sign !== CLOSE) open = { start: at, label: LABELS[sign.charCodeAt(0) - FIRST] };
    else if (at > open.start) spans.push({ ...open, end: at });
  }
  return { text: withoutMarks(text), spans };
}
