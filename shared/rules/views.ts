import { type PlainText, plainText } from "../text/markup.ts";
import { foldText, type View } from "./fold.ts";
import { type Finder, type Match, matchOf } from "./match.ts";

const blank = ({ length }: string): string => " ".repeat(length);

/** What can be read in two ways, with the reading that the plain text does not take. Each keeps the text's length. */
const AMBIGUITIES: readonly (readonly [trigger: string, pattern: RegExp, other: (...match: string[]) => string])[] = [
  // A soft hyphen that is not within a lower-case word may stand for a hyphen.
  ["\u00ad", /\u00ad(?:(?<!\p{Ll}.)|(?!\p{Ll}))/gu, () => "-"],
  // The values of a tag's attributes may come between the words of one name.
  ["<", /(<[a-z][a-z\d]*)(\s[^<>]*)>/gi, (_, name, list) => `${name}${blank(list)}>`],
  // What looks like part of a Windows path may be an escaped line break, as in a log's `Hi\nanna`.
  ["\\", /(?<!\\)\\+[nrt](?=\p{Ll})/gu, blank],
  // It may also be escaped punctuation, as in Markdown's `anna\_berg`. The plain text drops zero-width spaces.
  ["\\", /(?<!\\)\\+(?=[!#-.:-@[\]-`{-~])/g, ({ length }) => "\u200b".repeat(length)],
];

const respelled = (source: string): string =>
  AMBIGUITIES.reduce(
    (text, [trigger, pattern, other]) => (text.includes(trigger) ? text.replace(pattern, other) : text),
    source,
  );

/** The versions of one text that rules search: the source, and the source without its markup. */
export class Views {
  private readonly plain: PlainText[];
  private readonly folded = new Map<string, View[]>();
  private escapes: Uint8Array | undefined;

  constructor(private readonly source: string) {
    const other = respelled(source);
    this.plain = other === source ? [plainText(source)] : [plainText(source), plainText(other)];
  }

  /** What a finder finds in any of them, in offsets of the source. Only what `keeps` accepts is held. */
  search({ find, unfolded }: Finder, keeps?: (start: number, end: number) => boolean): Match[] {
    const raw: Match[] = [];
    find(this.source, (start, end, action) => {
      if (!keeps || keeps(start, end)) raw.push(matchOf(start, end, action));
    });
    const views = this.viewsFor(unfolded);
    if (views.length === 0) return raw;
    const added: Match[] = [];
    for (const view of views) {
      let first = 0;
      find(view.text, (from, to, action) => {
        const { label, override } = action;
        const [start, end] = [view.sourceStart(from), view.sourceEnd(to)];
        if (keeps && !keeps(start, end)) return;
        // Most of a view's matches are the source's again, and a long text can have half a million.
        while (raw[first]?.start < start) first++;
        for (let i = first; raw[i]?.start === start; i++) {
          if (raw[i].end === end && raw[i].label === label && raw[i].override === override) return;
        }
        added.push(matchOf(start, end, action));
      });
    }
    return this.withoutMisreadings(raw, added).concat(added);
  }

  /** Those that differ from the source. Most prose has none. */
  private viewsFor(unfolded: string | undefined): View[] {
    const differs = ({ text }: View): boolean => text !== this.source;
    if (unfolded === undefined) return this.plain.filter(differs);
    const views = this.folded.get(unfolded) ?? this.plain.map((plain) => foldText(plain, unfolded)).filter(differs);
    this.folded.set(unfolded, views);
    return views;
  }

  /**
   * A match in the source can take part of an escape for text, as the `39` of `&#39;` or the `n` of `\nanna@a.org`. It
   * is dropped if it has nothing else, or if a match in a view has its label and its other end.
   */
  private withoutMisreadings(raw: Match[], found: readonly Match[]): Match[] {
    const [plain] = this.plain;
    if (raw.length === 0 || plain.text === this.source) return raw;
    this.escapes ??= plain.insideEscapes();
    const inside = this.escapes;
    const cuts = ({ start, end }: Match): boolean => inside[start] + inside[end] > 0;
    if (!raw.some(cuts)) return raw;
    const starts = new Map(found.map(({ start, label }) => [start, label]));
    const ends = new Map(found.map(({ end, label }) => [end, label]));
    const isMisread = ({ start, end, label }: Match): boolean =>
      !inside.subarray(start + 1, end).includes(0) ||
      (inside[start] === 1 ? ends.get(end) : starts.get(start)) === label;
    return raw.filter((match) => !(cuts(match) && isMisread(match)));
  }
}
