import type { Span } from "../text/schemes.ts";
import type { Numbering } from "./numbering.ts";
import { piecesOf } from "./pieces.ts";
import { JSON_LITERAL, JSON_STRING, type Structure, structureOf, TAG_NAME } from "./structure.ts";

const HTML_ESCAPES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

const PARTS_AT_ONCE = 4096;

const lengthOf = ({ start, end }: Span): number => end - start;

/** Merges the spans that overlap. Each result is like its longest span, or the first such, but for its ends. */
export function unionOf<S extends Span>(spans: S[]): S[] {
  const merged: S[] = [];
  let longest = 0;
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || span.start >= last.end) {
      merged.push(span);
      longest = lengthOf(span);
    } else if (span.end > last.end) {
      merged[merged.length - 1] = { ...(lengthOf(span) > longest ? span : last), start: last.start, end: span.end };
      longest = Math.max(longest, lengthOf(span));
    }
  }
  return merged;
}

/** `[LABEL]`, as it must be written in place of characters of this kind. */
function placeholderFor(label: string, kind: number, isHtml: boolean): string {
  if (kind & TAG_NAME) return label.replace(/^[^a-z]+|\W/gi, "") || "x";
  const escaped = isHtml ? label.replace(/[&<>"']/g, (character) => HTML_ESCAPES[character]) : label;
  return `[${kind & (JSON_STRING | JSON_LITERAL) ? JSON.stringify(escaped).slice(1, -1) : escaped}]`;
}

/** `pieces` are in order and disjoint. A JSON number that holds any of them becomes a string. */
function replaced(text: string, pieces: readonly Span[], structure?: Structure, numbering?: Numbering): string {
  const kindAt = (at: number): number => structure?.kinds[at] ?? 0;
  // A long text can have half a million pieces. They share their placeholders, and are joined as they come.
  const placeholders: Map<string, string>[] = [];
  const parts: string[] = [];
  let joined = "";
  let copied = 0;
  function copyUpTo(end: number): void {
    if (parts.length >= PARTS_AT_ONCE) joined += parts.splice(0).join("");
    parts.push(text.slice(copied, end));
    copied = end;
  }
  function unnumbered(label: string, kind: number): string {
    placeholders[kind] ??= new Map();
    if (!placeholders[kind].has(label)) {
      placeholders[kind].set(label, placeholderFor(label, kind, structure?.isHtml ?? false));
    }
    return placeholders[kind].get(label) as string;
  }
  let literalEnd = 0;
  pieces.forEach(({ start, end, label }, i) => {
    const kind = kindAt(start);
    if (kind & JSON_LITERAL && start >= literalEnd) {
      let literalStart = start;
      while (kindAt(literalStart - 1) & JSON_LITERAL) literalStart--;
      for (literalEnd = end; kindAt(literalEnd) & JSON_LITERAL; ) literalEnd++;
      copyUpTo(literalStart);
      parts.push('"');
    }
    copyUpTo(start);
    const place = kind & TAG_NAME ? "tag" : kind & JSON_LITERAL ? "number" : "text";
    parts.push(numbering?.placeholderFor(text.slice(start, end), label, place) ?? unnumbered(label, kind));
    copied = end;
    if (kind & JSON_LITERAL && (pieces[i + 1]?.start ?? text.length) >= literalEnd) {
      copyUpTo(literalEnd);
      parts.push('"');
    }
  });
  return joined + parts.join("") + text.slice(copied);
}

/** A numbered placeholder stands for the whole of a JSON number, since restoring takes away the quotes around it. */
function wholeLiterals(pieces: readonly Span[], { kinds }: Structure): Span[] {
  let covered = 0;
  return pieces.flatMap((piece) => {
    let { start, end } = piece;
    if (!(kinds[start] & JSON_LITERAL)) return piece;
    if (start < covered) return [];
    while (kinds[start - 1] & JSON_LITERAL) start--;
    while (kinds[end] & JSON_LITERAL) end++;
    covered = end;
    return { ...piece, start, end };
  });
}

/** What redaction replaces of `spans`, in order and disjoint. */
export const replaceable = (text: string, spans: readonly Span[], structure: Structure | undefined): Span[] =>
  unionOf(structure ? spans.flatMap((span) => piecesOf(span, text, structure.kinds)) : [...spans]);

/**
 * Replaces all that `spans` cover with `[LABEL]`, or with the placeholders of a `numbering`, and
 * keeps JSON, HTML and Markdown valid. The spans are in UTF-16 offsets, in any order, and may overlap.
 *
 * ```ts
 * redactSpans('{"to":"<b>Anna</b> Berg"}', [{ start: 10, end: 23, label: "PER" }]); // {"to":"<b>[PER]</b> [PER]"}
 * ```
 */
export function redactSpans(text: string, spans: readonly Span[], numbering?: Numbering): string {
  if (spans.length === 0) return text;
  const structure = structureOf(text);
  const pieces = replaceable(text, spans, structure);
  return replaced(text, numbering && structure ? wholeLiterals(pieces, structure) : pieces, structure, numbering);
}
