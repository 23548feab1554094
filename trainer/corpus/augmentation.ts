import { mean } from "d3-array";
import { outermost } from "../../shared/heads/tags/nesting.ts";
import type { Random } from "../../shared/random.ts";
import { entryAt, foldedOf } from "../../shared/text/characters.ts";
import { LINE_GAP, NO_GAP, PARAGRAPH_GAP, SPACE_GAP } from "../../shared/text/gaps.ts";
import type { Span } from "../../shared/text/schemes.ts";
import type { Corpus } from "./corpus.ts";
import { Mentions } from "./mentions.ts";
import type { Passage, Token } from "./passage.ts";
import { NO_TEXT, SEVERAL_TEXTS } from "./privacy.ts";
import { Spacing, wrapLines } from "./spacing.ts";

/** The share of passages that get each change. */
const RATES = { closingMark: 0.2, enclosed: 0.1, emoji: 0.05, wrapped: 0.05 };

/** Of the spans in a passage that gets quotes or emoji, the share that get them. */
const SPAN_RATE = 0.75;

const CLOSING_MARKS = [".", "?", "!", "..."];

/** Quotes, brackets, and the Markdown that is left once emphasis has been removed. The likelier ones are repeated. */
const ENCLOSURES = [
  ['"', '"'],
  ['"', '"'],
  ['"', '"'],
  ["'", "'"],
  ["(", ")"],
  ["[", "]"],
  ["*", "*"],
  ["|", "|"],
];

/** Things and places, which carry no sentiment. They get no keys, so that the network learns them as any unknown emoji. */
const EMOJI = [..."🌴📍📎🔔🚗🏠📦🎧🌍📅🚀🍕⚽✈☕"];

/** Where labels describe a whole text, a mark may be what they rest on. It is then varied only if it is this rare, or this constant. */
const LACKING_SHARE = 0.005;

/** A corpus that has a mark around more than this share of its spans uses it as a cue, as Russian does for a company's quotes. */
const CUE_SHARE = 0.02;

/** The share of the spans that lie between these two marks, in any typographic style. */
function enclosedShare({ texts, lexicon }: Corpus, [opening, closing]: readonly string[]): number {
  const is = (entry: number | undefined, mark: string): boolean =>
    entry !== undefined && foldedOf(entryAt(lexicon.entries[entry], 0)) === mark.charCodeAt(0);
  const enclosed = texts.flatMap(({ entries, spans }) =>
    spans.map(({ start, end }) => Number(is(entries[start - 1], opening) && is(entries[end], closing))),
  );
  return mean(enclosed) ?? 0;
}

/** Shows the network what real text has and a corpus may lack: other closing marks, quotes, emoji, spacing and line breaks. */
export class Augmentation {
  private readonly spacing: Spacing;
  private readonly mentions: Mentions | undefined;
  private readonly fullStop: number;
  private readonly quote: number;
  private readonly endings: ReadonlySet<number>;
  /** The closing marks that may be added, and whether a passage's own may be removed. */
  private readonly addable: number[];
  private readonly removable: boolean;
  private readonly enclosures: number[][];
  private readonly emoji: number[];

  /** It adds its marks to the lexicon. `wholeTexts` says that the labels describe whole texts, and `swapped` is the share of the entities that are replaced by others. */
  constructor(corpus: Corpus, wholeTexts: boolean, swapped = 0) {
    const { lexicon, texts } = corpus;
    const shown = Math.ceil(texts.length * RATES.emoji);
    const entryOf = (mark: string): number => lexicon.add(mark, SEVERAL_TEXTS, false, shown);
    const isFree = (has: (entries: Int32Array) => boolean): boolean =>
      !wholeTexts || texts.filter(({ entries }) => has(entries)).length < LACKING_SHARE * texts.length;

    const marks = CLOSING_MARKS.map(entryOf);
    this.fullStop = marks[0];
    this.endings = new Set([...marks, ...[..."。！？؟।:"].map((mark) => lexicon.add(mark, NO_TEXT, false, 0))]);
    this.addable = marks.filter((mark) => isFree((entries) => entries.at(-1) === mark));
    this.removable = isFree((entries) => entries.at(-1) !== texts[0].entries.at(-1));
    this.quote = entryOf('"');
    this.enclosures = ENCLOSURES.filter((pair) => enclosedShare(corpus, pair) <= CUE_SHARE).map((pair) =>
      pair.map(entryOf),
    );
    this.emoji = EMOJI.map((emoji) => lexicon.add(emoji, NO_TEXT, false, 0));
    this.spacing = new Spacing(corpus, wholeTexts);
    this.mentions = swapped > 0 ? new Mentions(corpus, swapped) : undefined;
  }

  apply(original: Passage, random: Random): Passage {
    const passage = this.mentions?.replace(original, random) ?? original;
    // What each token of the passage becomes: itself, with what is added before and after it.
    const cells = passage.tokens.map((token) => [token]);
    this.separate(passage, cells, random);
    if (random.float() < RATES.closingMark) this.varyEnding(passage, cells, random);
    if (random.float() < (RATES.enclosed * this.enclosures.length) / ENCLOSURES.length) {
      const [opening, closing] = random.pick(this.enclosures);
      for (const { start, end } of this.targets(passage, random)) {
        const [first] = cells[start];
        if (!first || cells[end - 1].length === 0) continue;
        cells[start].unshift({ entry: opening, gap: first.gap });
        first.gap = NO_GAP;
        this.append(passage, cells, end, { entry: closing, gap: NO_GAP });
      }
    }
    if (random.float() < RATES.emoji) {
      for (const { end } of this.targets(passage, random)) {
        this.append(passage, cells, end, {
          entry: random.pick(this.emoji),
          gap: random.pick([SPACE_GAP, SPACE_GAP, NO_GAP]),
        });
      }
    }

    const tokens = cells.flat();
    this.spacing.respace(tokens, random);
    if (random.float() < RATES.wrapped) wrapLines(tokens, random);
    const places = new Map(tokens.map((token, place) => [token, place]));
    const placeOf = (index: number): number => places.get(passage.tokens[index]) as number;
    const moved = <S extends Span>(span: S): S => ({
      ...span,
      start: placeOf(span.start),
      end: placeOf(span.end - 1) + 1,
    });
    return { ...passage, tokens, spans: passage.spans.map(moved), candidates: passage.candidates?.map(moved) };
  }

  /** Puts a token right after token `end - 1` of the passage, ahead of any closing mark that was added there. */
  private append({ tokens }: Passage, cells: Token[][], end: number, token: Token): void {
    cells[end - 1].splice(cells[end - 1].indexOf(tokens[end - 1]) + 1, 0, token);
  }

  /** Chooses what lies between two texts that are read as one. */
  private separate({ segments, tokens }: Passage, cells: Token[][], random: Random): void {
    let first = 0;
    for (const { from, to } of segments) {
      const at = tokens.findIndex(({ place }) => place === first);
      if (from === 0 && at > 0) {
        const [before, after] = [this.lastWord(tokens, at), tokens[at]];
        const closes = !this.endings.has(before) && random.float() < 0.25;
        if (closes) cells[at - 1].push({ entry: this.fullStop, gap: NO_GAP });
        const gaps = closes || this.endings.has(before) ? [SPACE_GAP, SPACE_GAP, SPACE_GAP] : [LINE_GAP, LINE_GAP];
        after.gap = random.pick([...gaps, LINE_GAP, PARAGRAPH_GAP]);
      }
      first += to - from;
    }
  }

  /** The entry before token `at`, looking past a closing quote. */
  private lastWord(tokens: readonly Token[], at: number): number {
    const quoted = at > 1 && tokens[at - 1].entry === this.quote;
    return tokens[at - (quoted ? 2 : 1)].entry;
  }

  /** Removes the closing mark, adds one, or both. */
  private varyEnding({ tokens, spans, candidates = [] }: Passage, cells: Token[][], random: Random): void {
    const last = tokens.length - 1;
    const labelled = [...spans, ...candidates].some(({ end }) => end > last);
    const closed = this.endings.has(tokens[last].entry) && !labelled;
    if (closed && this.removable && last > 0) {
      cells[last].pop();
      if (random.float() < 0.5) return;
    }
    if (this.addable.length > 0) cells[last].push({ entry: random.pick(this.addable), gap: NO_GAP });
  }

  /** Most of the spans, and a word or two that is none, so that a mark is no evidence of an entity. */
  private targets({ tokens, spans }: Passage, random: Random): Pick<Span, "start" | "end">[] {
    const start = random.below(tokens.length);
    const end = Math.min(tokens.length, start + 1 + random.below(2));
    const free = spans.every((span) => span.end <= start || span.start >= end);
    return [...outermost(spans).filter(() => random.float() < SPAN_RATE), ...(free ? [{ start, end }] : [])];
  }
}
