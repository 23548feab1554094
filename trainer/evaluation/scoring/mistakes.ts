import { outerFirst } from "../../../shared/heads/tags/nesting.ts";
import type { Span } from "../../../shared/text/schemes.ts";
import { groupBy } from "../../data/tally.ts";
import { keyOf } from "./spans.ts";

export const MISTAKE_KINDS = ["label", "boundary", "missed", "spurious"] as const;
export type MistakeKind = (typeof MISTAKE_KINDS)[number];

/** A stretch of text in which gold and predicted spans overlap each other, or in which one stands alone. */
export interface Alignment {
  readonly kind: MistakeKind | "right";
  readonly start: number;
  readonly end: number;
  readonly gold: readonly Span[];
  readonly predicted: readonly Span[];
}

type Sides = Pick<Alignment, "gold" | "predicted">;

const aligned = (kind: Alignment["kind"], gold: Span[], predicted: Span[]): Alignment => {
  const { start, end } = gold[0] ?? predicted[0];
  return { kind, start, end, gold, predicted };
};

/** Pairs the spans that have the same key, and gives those that are left. */
function pairOff({ gold, predicted }: Sides, key: (span: Span) => string, pair: (a: Span, b: Span) => void): Sides {
  const offered = groupBy(predicted, key);
  const taken = new Set<Span>();
  const unpaired = gold.filter((span) => {
    const match = offered.get(key(span))?.shift();
    if (!match) return true;
    taken.add(match);
    pair(span, match);
    return false;
  });
  return { gold: unpaired, predicted: predicted.filter((span) => !taken.has(span)) };
}

/** Spans that have no equal. Those that overlap some of the other side have the wrong extent. */
function leftOver(sides: Sides): Alignment[] {
  const sided = (["gold", "predicted"] as const).flatMap((side) => sides[side].map((span) => ({ span, side })));
  const stretches: { start: number; end: number; gold: Span[]; predicted: Span[] }[] = [];
  for (const { span, side } of sided.sort((a, b) => outerFirst(a.span, b.span))) {
    if (span.start >= (stretches.at(-1)?.end ?? 0))
      stretches.push({ start: span.start, end: span.end, gold: [], predicted: [] });
    const stretch = stretches[stretches.length - 1];
    stretch.end = Math.max(stretch.end, span.end);
    stretch[side].push(span);
  }
  return stretches.flatMap((stretch): Alignment[] => {
    if (stretch.predicted.length === 0) return stretch.gold.map((span) => aligned("missed", [span], []));
    if (stretch.gold.length === 0) return stretch.predicted.map((span) => aligned("spurious", [], [span]));
    return [{ ...stretch, kind: "boundary" }];
  });
}

/** Pairs up the gold and predicted spans of one text, which may nest. Each span is in exactly one alignment. */
export function alignSpans(gold: readonly Span[], predicted: readonly Span[]): Alignment[] {
  const pairs: Alignment[] = [];
  const wrong = pairOff({ gold, predicted }, keyOf, (a, b) => pairs.push(aligned("right", [a], [b])));
  const rest = pairOff(
    wrong,
    ({ start, end }) => `${start} ${end}`,
    (a, b) => pairs.push(aligned("label", [a], [b])),
  );
  return [...pairs, ...leftOver(rest)].sort(outerFirst);
}
