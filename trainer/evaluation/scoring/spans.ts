import { layersOf, outermost } from "../../../shared/heads/tags/nesting.ts";
import type { Span } from "../../../shared/text/schemes.ts";
import type { Tokens } from "../../../shared/text/tokenizer.ts";
import { toTokenSpans } from "../../data/tokens.ts";
import { Counts, type LabelledScores } from "./counts.ts";

/** The spans of each text. */
type Spans = readonly (readonly Span[])[];

export const keyOf = ({ start, end, label }: Span): string => `${start} ${end} ${label}`;

/** Counts one text's spans. One is right only if its start, end and label all are, as in conlleval and seqeval. */
export const countSpans = (gold: readonly Span[], predicted: readonly Span[], counts = new Counts()): Counts =>
  counts.compare(gold, predicted, keyOf, ({ label }) => label);

export function scoreSpans(gold: Spans, predicted: Spans): LabelledScores {
  const counts = new Counts();
  for (const [i, spans] of gold.entries()) countSpans(spans, predicted[i], counts);
  return counts.scores();
}

/** A span for each token of an entity, with the label of the outermost one. */
export const tokenSpansOf = (spans: readonly Span[], tokens: Tokens): Span[] =>
  toTokenSpans(outermost(spans), tokens).flatMap(({ start, end, label }) =>
    Array.from({ length: end - start }, (_, i) => ({ start: start + i, end: start + i + 1, label })),
  );

/** Scores each token of an entity by its label alone, so that a span found in part earns part of the credit. */
export function scoreTokens(gold: Spans, predicted: Spans, tokens: readonly Tokens[]): LabelledScores {
  const oneEach = (spans: readonly Span[], text: number): Span[] => tokenSpansOf(spans, tokens[text]);
  return scoreSpans(gold.map(oneEach), predicted.map(oneEach));
}

/** The spans that lie inside another. */
export const innerSpansOf = (spans: readonly Span[]): Span[] => layersOf(spans).slice(1).flat();
