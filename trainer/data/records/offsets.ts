import { next } from "../../../shared/text/characters.ts";
import type { Range } from "../../../shared/text/markup.ts";
import { OFFSET_UNITS, type OffsetUnit, offsetConverter } from "../../../shared/text/offsets.ts";
import { quote } from "../problems.ts";
import { finestTokens, trimmed, widened } from "../tokens.ts";
import type { Draft, DraftSpan, Reading } from "./reader.ts";

/** A span with its offsets as the file wrote them, and with the words that it should cover if the file gives them. */
export interface WrittenSpan extends DraftSpan {
  readonly mention?: string;
}

export interface Annotated extends Draft {
  readonly spans?: readonly WrittenSpan[];
  /** Whether the text is a whole file, which may have begun with a byte order mark. */
  readonly marked?: boolean;
}

/** One way to understand offsets. */
interface Convention {
  readonly unit: OffsetUnit;
  readonly inclusive: boolean;
  /** Whether CRLF counts as one character, as it does once a file has been saved again on Windows. */
  readonly folded?: boolean;
  /** Whether a byte order mark was counted, as brat does. It is no longer in the text. */
  readonly marked?: boolean;
}

const UNIT_NAMES = { utf16: "UTF-16 units", codepoint: "code points", utf8: "bytes" };
const SAMPLE_TEXTS = 1000;

/** The UTF-16 offset for each written one; undefined where there is none. */
function offsetsInto(text: string, { unit, folded }: Convention): (offset: number) => number | undefined {
  const same =
    !(folded && text.includes("\r\n")) &&
    (unit === "utf16" || !(unit === "utf8" ? /[^\0-\x7f]/ : /[\ud800-\udbff]/).test(text));
  if (same) return (offset) => (offset >= 0 && offset <= text.length ? offset : undefined);
  const count = offsetConverter(text, unit);
  const table: number[] = [];
  let returns = 0;
  for (let at = 0; at <= text.length; at = next(text, at)) {
    table[count(at) - returns] ??= at;
    if (folded && text.startsWith("\r\n", at)) returns++;
  }
  return (offset) => table[offset];
}

const isProven = ({ spans = [] }: Annotated): boolean => spans.every(({ mention }) => mention !== undefined);

const squeezed = (text: string): string => text.normalize().replace(/[\s\p{Cf}]+/gu, "");

/** Each span in UTF-16 offsets, or undefined if it is outside its text or does not cover its mention. */
function placed(
  { text, spans = [] }: Pick<Annotated, "text" | "spans">,
  convention: Convention,
): (DraftSpan | undefined)[] {
  const find = offsetsInto(text, convention);
  const shift = Number(convention.marked ?? 0);
  return spans.map(({ start: from, end: to, label, mention, origin }) => {
    const start = find(from - shift);
    const end = find(to - shift + (convention.inclusive ? 1 : 0));
    if (start === undefined || end === undefined || start >= end) return undefined;
    const covered = text.slice(start, end);
    const differs = mention !== undefined && covered !== mention && squeezed(covered) !== squeezed(mention);
    return differs ? undefined : { start, end, label, origin };
  });
}

/** As `placed`. If every span gives its words, another unit that fits them all is the right one. */
function settled(record: Annotated, given: Convention): (DraftSpan | undefined)[] {
  const spans = placed(record, given);
  if (spans.every(Boolean) || !isProven(record)) return spans;
  const others = [{ folded: false }, { folded: true }, ...(record.marked ? [{ marked: true }] : [])].flatMap((change) =>
    OFFSET_UNITS.map((unit) => ({ ...given, unit, ...change })),
  );
  return others.map((other) => placed(record, other)).find((tried) => tried.every(Boolean)) ?? spans;
}

/** Two characters of one word or number. A span may well end between `5` and `mg`, but hardly between these. */
const INSIDE_WORD = /^(\p{L}[\p{Ll}\p{Lo}\p{M}]|\p{Lu}{2}|\d{2})$/u;

/** The indexes of a text's spans that cannot be placed, or that cut a word or CRLF with no mention to vouch for that. */
function misfits(record: Annotated, convention: Convention): number[] {
  const { text } = record;
  const tokens = isProven(record) ? undefined : finestTokens(text);
  const cuts = (at: number): boolean =>
    INSIDE_WORD.test(text.slice(at - 1, at + 1)) && Boolean(tokens && widened({ start: at, end: at }, tokens));
  const cutsWord = ({ start, end }: Range): boolean => cuts(start) || cuts(end);
  const inBreak = ({ start }: Range): boolean =>
    Boolean(tokens) && text.startsWith("\r\n", start - Number(text[start] === "\n"));
  return settled(record, convention).flatMap((span, i) =>
    !span || inBreak(span) || cutsWord(trimmed(text, span)) ? i : [],
  );
}

/** The share of some texts' spans that do not fit under a convention. */
function misfitShare(records: readonly Annotated[], convention: Convention): number {
  const sample = records.slice(0, SAMPLE_TEXTS);
  const spans = sample.reduce((sum, { spans = [] }) => sum + spans.length, 0);
  return sample.reduce((sum, record) => sum + misfits(record, convention).length, 0) / Math.max(spans, 1);
}

/** How well a change of convention fits the texts whose spans it would move, if there are any. */
function compare(
  records: readonly Annotated[],
  given: Convention,
  change: Partial<Convention>,
): "better" | "same" | undefined {
  const other = { ...given, ...change };
  const moved: Annotated[] = [];
  for (const record of records) {
    const end = (record.spans ?? []).reduce((last, span) => Math.max(last, span.end), 0);
    const differs = offsetsInto(record.text, given)(end) !== offsetsInto(record.text, other)(end);
    if (differs && !isProven(record) && moved.push(record) === SAMPLE_TEXTS) break;
  }
  const [now, then] = [given, other].map((convention) => misfitShare(moved, convention));
  return now > 0 && then <= now / 10 ? "better" : moved.length > 0 && then <= now ? "same" : undefined;
}

/** Says what is wrong if the file's offsets as a whole fit another convention, or fit none. */
function diagnose(records: readonly Annotated[], given: Convention, ambiguous: boolean): string | undefined {
  const now = misfitShare(records, given);
  if (!given.inclusive && now > 0.5 && misfitShare(records, { ...given, inclusive: true }) <= now / 10) {
    return "the ends look inclusive: each span stops one character short. Pass --inclusive-ends.";
  }
  for (const unit of OFFSET_UNITS.filter((other) => other !== given.unit)) {
    const fit = compare(records, given, { unit });
    const [theirs, ours] = [UNIT_NAMES[unit], UNIT_NAMES[given.unit]];
    if (fit === "better") return `the offsets seem to count ${theirs}, not ${ours}. Pass --span-offsets ${unit}.`;
    if (fit && ambiguous && unit === "utf16") {
      return `the offsets could count ${ours}, or ${theirs} as doccano's do. Pass --span-offsets ${given.unit} or utf16.`;
    }
  }
  const unproven = records.filter((record) => !isProven(record));
  if (misfitShare(unproven, given) <= 0.5) return undefined;
  return "most spans do not fit their text. Offsets count from 0, and a span ends after its last character.";
}

function describeMisfit({ text }: Annotated, span: WrittenSpan, convention: Convention): string | undefined {
  const name = `the span ${span.start}-${span.end}`;
  const count = offsetConverter(text, convention.unit);
  const [range] = placed({ text, spans: [{ ...span, mention: undefined }] }, convention);
  if (span.start >= span.end && !range) return `${name} is empty. Give it an end after its start.`;
  if (!range) return `${name} is outside ${quote(text)}, which has ${count(text.length)} characters. Correct it.`;
  const covers = `${name} covers ${quote(text.slice(range.start, range.end))}`;
  const offer = (start: number, end: number): string =>
    `Change it to ${count(start)}-${count(end) - (convention.inclusive ? 1 : 0)}`;
  if (span.mention === undefined) {
    const whole = widened(trimmed(text, range), finestTokens(text));
    return whole && `${covers}. ${offer(whole.start, whole.end)} for ${quote(text.slice(whole.start, whole.end))}.`;
  }
  const near = text.indexOf(span.mention, range.start - span.mention.length);
  const at = near >= 0 ? near : text.lastIndexOf(span.mention);
  return `${covers}, not ${quote(span.mention)}. ${at < 0 ? "Correct the text" : offer(at, at + span.mention.length)}.`;
}

/**
 * Puts the spans of one file onto their texts. Where the file gives each span's words, they settle what its offsets
 * count. Where it does not, offsets that look shifted are an error and never a guess. So are
 * those of an `ambiguous` file, if code points and UTF-16 units differ and fit it equally well.
 */
export function* placeSpans(
  records: readonly Annotated[],
  { options, problems, explain }: Reading,
  ambiguous = false,
): Generator<Draft> {
  const stated: Convention = { unit: options.spanOffsets ?? "codepoint", inclusive: options.inclusiveEnds ?? false };
  const annotated = records.filter(({ spans }) => spans?.length);
  const folded = compare(annotated, stated, { folded: true }) === "better";
  if (folded) explain("offsets count CRLF as one character");
  const given = { ...stated, folded };
  const diagnosis = diagnose(annotated, given, ambiguous);
  if (diagnosis) problems.add("shifted-offsets", annotated[0].origin, diagnosis);
  for (const record of records) {
    const spans = record.spans && settled(record, given);
    const [first = -1] = diagnosis ? misfits(record, given) : [spans?.indexOf(undefined)];
    const misfit = record.spans?.[first];
    // A text that lost one span would teach that those words are no entity, so all of it is left out.
    if (misfit)
      problems.add(
        "bad-span",
        misfit.origin ?? record.origin,
        describeMisfit(record, misfit, given) ?? "correct the span.",
      );
    else yield { ...record, spans: spans as DraftSpan[] | undefined };
  }
}
