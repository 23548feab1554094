import { outermost } from "../../shared/heads/tags/nesting.ts";
import type { Random } from "../../shared/random.ts";
import type { Span } from "../../shared/text/schemes.ts";
import type { Corpus } from "./corpus.ts";
import { type Passage, passageOf, type Segment, segmentOf, shifted, type Token } from "./passage.ts";

/** Mention replacement: swaps entities for others of the same label, so that a label is learned from its context too. */
export class Mentions {
  private readonly byLabel = new Map<string, Segment[]>();

  /** Each distinct mention is listed once, so that rare names are drawn as often as common ones. */
  constructor(
    { texts }: Corpus,
    private readonly rate: number,
  ) {
    const listed = new Set<string>();
    for (const text of texts) {
      for (const { start, end, label } of text.candidates ? [] : outermost(text.spans)) {
        if (listed.size === listed.add(`${label} ${text.entries.subarray(start, end)}`).size) continue;
        const mention = segmentOf(text, start, end);
        if (!this.byLabel.get(label)?.push(mention)) this.byLabel.set(label, [mention]);
      }
    }
  }

  /** A mention brings the entities that lie inside it. A teacher's probabilities hold only for the words that it saw. */
  replace(passage: Passage, random: Random): Passage {
    if (passage.candidates || passage.spans.length === 0) return passage;
    const tokens: Token[] = [];
    const spans: Span[] = [];
    let at = 0;
    const keepUntil = (end: number): void => {
      const kept = passage.spans.filter(({ start }) => at <= start && start < end);
      spans.push(...shifted(kept, tokens.length - at));
      tokens.push(...passage.tokens.slice(at, end));
    };
    for (const { start, end, label } of outermost(passage.spans)) {
      const mentions = this.byLabel.get(label);
      if (!mentions || random.float() >= this.rate) continue;
      keepUntil(start);
      const other = passageOf([random.pick(mentions)]);
      spans.push(...shifted(other.spans, tokens.length));
      // Its first token takes the place of the one that it replaces.
      tokens.push(
        ...other.tokens.map(({ entry, gap }, i) => (i > 0 ? { entry, gap } : { ...passage.tokens[start], entry })),
      );
      at = end;
    }
    keepUntil(passage.tokens.length);
    return { ...passage, tokens, spans };
  }
}
