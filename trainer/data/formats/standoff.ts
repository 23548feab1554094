import type { Range } from "../../../shared/text/markup.ts";
import type { Origin } from "../example.ts";
import { rowsOf, wordsOf } from "../lines.ts";
import { type Problems, quote } from "../problems.ts";
import { placeSpans, type WrittenSpan } from "../records/offsets.ts";
import type { DraftSpan, Reader, Reading } from "../records/reader.ts";
import type { TextFile } from "../text.ts";
import { unquoted } from "./unquoted.ts";

/** A reader for a format that keeps each text in one file and its spans in others. */
function standoff(spansOf: (text: string, files: TextFile[], reading: Reading) => Iterable<WrittenSpan>): Reader {
  return ({ path, text }, reading) => {
    const files = reading.companions.filter((file) => file !== undefined);
    const spans = files.length > 0 ? [...spansOf(text, files, reading)] : undefined;
    return placeSpans([{ text, spans, marked: true, document: path, origin: { file: path, line: 1 } }], reading);
  };
}

/** The range from the first piece to the last, unless what lies between two of them is more than `gap` allows. */
function joined(text: string, pieces: readonly Range[], gap: RegExp): Range | undefined {
  const [first, ...rest] = pieces.toSorted((a, b) => a.start - b.start);
  let { end } = first;
  for (const piece of rest) {
    if (!gap.test(text.slice(end, piece.start))) return undefined;
    end = Math.max(end, piece.end);
  }
  return { start: first.start, end };
}

const IN_PIECES = "is in several pieces, which no tagger can give. Mark each piece as an entity of its own.";
const BRAT_ENTITY = /^T\d*\s+(\S+) (\d+ \d+(?:;\d+ \d+)*)(?:\s(.*))?$/s;
const BRAT_ANNOTATION = /^([TREAMN#]\d*|\*)\s/;

/** brat: `T1 <tab> PER 0 4 <tab> Anna`. Relations, events, attributes and notes say nothing of spans. */
export const readBrat = standoff(function* (text, [annotations], { problems }) {
  const rows: [string, Origin][] = [];
  for (const row of rowsOf(annotations)) {
    // A mention with a line break in it runs on to the next line.
    if (BRAT_ANNOTATION.test(row[0]) || rows.length === 0) rows.push(row);
    else rows[rows.length - 1][0] += `\n${row[0]}`;
  }
  for (const [row, origin] of rows) {
    if (BRAT_ANNOTATION.test(row) && row[0] !== "T") continue;
    const [, label, offsets, mention] = BRAT_ENTITY.exec(row) ?? [];
    if (!label) {
      problems.add(
        "bad-row",
        origin,
        `${quote(row)} is not an entity. Write T1, a tab, LABEL START END, a tab, its text.`,
      );
      continue;
    }
    const pieces = offsets.split(";").map((piece) => piece.split(" ").map(Number));
    const range = joined(
      text,
      pieces.map(([start, end]) => ({ start, end })),
      /^\s*$/,
    );
    // Some editors leave part of the text's next line behind a mention that is already complete.
    const [firstLine] = mention?.split("\n") ?? [];
    const complete = range && [...(firstLine ?? "")].length === range.end - range.start;
    if (range) yield { ...range, label, mention: (complete ? firstLine : mention) || undefined, origin };
    else problems.add("discontinuous", origin, `${quote(mention ?? row)} ${IN_PIECES}`);
  }
});

/** A row of `.spans`: id, kind, start, length, first token, tokens; after a `#`, the tokens' ids and then their words. */
function factSpanOf([row, origin]: [string, Origin]): WrittenSpan & { id: string } {
  const [fields, comment = ""] = row.split(/#(.*)/);
  const [id, label, start, length, , tokens] = wordsOf(fields);
  const words = wordsOf(comment).slice(Number(tokens)).join(" ");
  // Now and then the list skips a token, and so cannot vouch for the span.
  const mention = words.length >= Number(length) ? words : undefined;
  return { id, label, start: Number(start), end: Number(start) + Number(length), mention, origin };
}

/**
 * factRuEval: an object lists spans, such as a name and a surname, and reaches from the first to the last. Words that
 * only describe it, such as "city" or "company", are left out if it has a name.
 */
export const readFactRuEval: Reader = function* ({ path, text }, reading) {
  const {
    problems,
    companions: [objects, spans],
  } = reading;
  const draft = { text, document: path, origin: { file: path, line: 1 } };
  const written = spans ? Array.from(rowsOf(spans), factSpanOf) : [];
  // Only the spans give their words, so they are placed first.
  for (const { spans: placed = [] } of placeSpans([{ ...draft, spans: written }], reading)) {
    const byId = new Map(placed.map((span, i) => [written[i].id, span]));
    yield { ...draft, spans: objects && [...factObjects(text, objects, byId, problems)] };
  }
};

function* factObjects(
  text: string,
  objects: TextFile,
  spans: ReadonlyMap<string, DraftSpan>,
  problems: Problems,
): Generator<DraftSpan> {
  for (const [row, origin] of rowsOf(objects)) {
    const [, label, ...ids] = wordsOf(row.split("#")[0]);
    const pieces = ids.flatMap((id) => spans.get(id) ?? []);
    if (pieces.length === 0 || pieces.length < ids.length) {
      problems.add("bad-row", origin, `${quote(row)} names a span that the .spans file lacks. Add it there.`);
      continue;
    }
    const kinds = new Set(pieces.map((piece) => piece.label));
    const describes = (kind: string): boolean => kind.endsWith("_descr") && kinds.has(kind.replace("_descr", "_name"));
    const names = pieces.filter((piece) => !describes(piece.label));
    // Quotation marks and a linking word or two are not spans, but are inside the name.
    const range = joined(text, names, /^\P{L}*(\p{L}+\P{L}+){0,2}$/u);
    if (range) yield { ...range, label, origin };
    else problems.add("discontinuous", origin, `${quote(row)} ${IN_PIECES}`);
  }
}

/** SlavicNER: start, end, mention, lemma, label and entity, separated by tabs. */
export const readOffsetTable = standoff(function* (_text, [table], { problems }) {
  for (const [row, origin] of rowsOf(unquoted(table))) {
    const [start, end, mention, , label] = row.split("\t");
    if (label) yield { start: Number(start), end: Number(end), label, mention, origin };
    else
      problems.add("bad-row", origin, `${quote(row)} needs a start, end, mention, lemma and label, separated by tabs.`);
  }
});
