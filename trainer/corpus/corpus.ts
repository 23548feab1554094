import { CUTS, type Cut } from "../../shared/text/cuts.ts";
import { gapBefore } from "../../shared/text/gaps.ts";
import { type Reading, readText, sourceTokens } from "../../shared/text/read.ts";
import type { ScoredSpan, Span } from "../../shared/text/schemes.ts";
import type { Tokenized } from "../../shared/text/tokenizer.ts";
import type { Example } from "../data/example.ts";
import { toNestedTokenSpans, touchedTokens } from "../data/tokens.ts";
import type { TrainingExample } from "./dataset.ts";
import { Lexicon } from "./lexicon.ts";
import { type Holders, NO_TEXT, SEVERAL_TEXTS, sensitiveTokens, textNumbering } from "./privacy.ts";

/** Labels that lie over tokens. */
export interface TokenLabels {
  /** They may nest. */
  readonly spans: readonly Span[];
  /** If a teacher labelled the text: its likely spans. */
  readonly candidates?: readonly ScoredSpan[];
}

/** An example as tokens. */
export interface EncodedText extends TokenLabels {
  readonly example: TrainingExample;
  readonly source: Tokenized;
  /** Each token's entry in the lexicon. */
  readonly entries: Int32Array;
  /** What lies before each token. */
  readonly gaps: Uint8Array;
  /** What this text counts as, where only keys that several texts have are stored. */
  readonly holders: Holders;
  /** The tokens that give no key. */
  readonly sensitive: ReadonlySet<number>;
}

/** The training examples that have any tokens. */
export interface Corpus {
  readonly lexicon: Lexicon;
  readonly texts: readonly EncodedText[];
}

const NOTHING: ReadonlySet<number> = new Set();

function tokenLabelsOf({ spans = [], candidates }: TrainingExample, reading: Reading): TokenLabels {
  if (spans.length === 0 && !candidates) return { spans };
  const tokens = sourceTokens(reading);
  const likely =
    candidates && touchedTokens(candidates, tokens).map((span, i) => ({ ...span, score: candidates[i].score }));
  return { spans: toNestedTokenSpans(spans, tokens), candidates: likely?.filter(({ start, end }) => start < end) };
}

export function encodeCorpus(
  examples: readonly TrainingExample[],
  read: (text: string) => Reading,
  keepRareWords: boolean,
): Corpus {
  const lexicon = new Lexicon();
  const numberOf = textNumbering();
  const texts = examples.flatMap((example): EncodedText | [] => {
    const source = read(example.text);
    const { starts, ends, spellingEnds = ends } = source.tokens;
    if (starts.length === 0) return [];
    const { synthetic, excerptOf = example.text } = example;
    const holders = keepRareWords ? SEVERAL_TEXTS : synthetic ? NO_TEXT : numberOf(excerptOf);
    const found = keepRareWords ? NOTHING : sensitiveTokens(source);
    const sensitive = found.size > 0 ? found : NOTHING;
    const entries = Int32Array.from(starts, (start, token) =>
      lexicon.add(source.text.slice(start, spellingEnds[token]), holders, sensitive.has(token)),
    );
    const gaps = Uint8Array.from(starts, (_, token) => gapBefore(source, token));
    return { example, source, entries, gaps, holders, sensitive, ...tokenLabelsOf(example, source) };
  });
  return { lexicon, texts };
}

/** The cuts inside words that it takes to represent the examples' spans. */
export function cutsNeededBy(examples: readonly Example[]): Cut[] {
  const needed = new Set<Cut>();
  const edgesOf = (text: string, cuts: readonly Cut[]): Set<number> => {
    const { starts, ends } = sourceTokens(readText(text, cuts));
    return new Set([...starts, ...ends]);
  };
  for (const { text, tokens, spans = [] } of examples) {
    if (tokens || spans.length === 0) continue;
    const edges = edgesOf(text, [...needed]);
    const inside = spans.flatMap(({ start, end }) => [start, end]).filter((offset) => !edges.has(offset));
    for (const cut of inside.length > 0 ? CUTS : []) {
      const finer = edgesOf(text, [cut]);
      if (inside.some((offset) => finer.has(offset))) needed.add(cut);
    }
  }
  return CUTS.filter((cut) => needed.has(cut));
}
