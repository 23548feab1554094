import { max, sort } from "d3-array";
import { layersOf } from "../../shared/heads/tags/nesting.ts";
import { GivenTokens } from "../../shared/text/given-tokens.ts";
import { type OffsetUnit, offsetConverter } from "../../shared/text/offsets.ts";
import { type Scheme, type Span, spansToTags } from "../../shared/text/schemes.ts";
import { sentenceEnds } from "../../shared/text/sentences.ts";
import { type Tokens, tokenize } from "../../shared/text/tokenizer.ts";
import { printable, printableJson } from "../system/terminal.ts";
import type { Example } from "./example.ts";
import { toTokenSpans, widened } from "./tokens.ts";

type Text = Pick<Example, "text" | "tokens" | "spans">;

/**
 * JSON Lines in doccano's shape. A record names the unit of its offsets, unless that is code points. `whole` adds what
 * is needed to read the examples back as they are: their tokens, documents and groups.
 */
export function* jsonLines(
  examples: readonly Example[],
  whole = false,
  unit: OffsetUnit = "codepoint",
): Generator<string> {
  const several = examples.some(({ labels }) => labels && labels.length !== 1);
  const documents = new Map<string | undefined, number>();
  for (const { text, tokens, spans, labels, document, group } of examples) {
    const count = offsetConverter(text, unit);
    // An empty list could be read as "not labelled yet", and an empty set of scores cannot.
    const classes = whole && labels?.length === 0 ? {} : several ? labels : labels?.[0];
    const marked = spans?.map(({ start, end, label }) => [count(start), count(end), label]);
    const record = marked
      ? { text, label: marked, cats: labels, offsets: unit === "codepoint" ? undefined : unit }
      : { text, label: classes };
    if (document !== undefined && !documents.has(document)) documents.set(document, documents.size + 1);
    yield `${printableJson(whole ? { ...record, tokens, document_id: documents.get(document), group } : record)}\n`;
  }
}

/** The tokenizer's tokens, cut again wherever a span starts or ends inside one, so that tags can mark it exactly. */
function tokensAround(text: string, spans: readonly Span[]): Tokens {
  const tokens = tokenize(text);
  const edges = new Set(spans.flatMap(({ start, end }) => [start, end]));
  const cuts = [...edges].filter((at) => widened({ start: at, end: at }, tokens));
  if (cuts.length === 0) return tokens;
  return { starts: sort([...tokens.starts, ...cuts]), ends: sort([...tokens.ends, ...cuts]) };
}

/** A text with more tokens than this is written a sentence at a time. */
const LONGEST_BLOCK = 100;

const cell = (text: string): string => printable(text.replace(/[\t\r\n]/g, " "));

/**
 * A text as blocks of `token <tab> tag` lines, each closed by a blank line. No entity is cut between two. There is a
 * column of tags for each depth of entities, down to `depth`.
 */
export function conllBlocks({ text, tokens: given, spans = [] }: Text, scheme: Scheme, depth = 1): string[] {
  const tokens = given ? new GivenTokens(given) : tokensAround(text, spans);
  const { starts, ends } = tokens;
  const marked = toTokenSpans(spans, tokens);
  const layers = layersOf(spans);
  const columns = Array.from({ length: depth }, (_, layer) =>
    spansToTags(toTokenSpans(layers[layer] ?? [], tokens), starts.length, scheme),
  );
  const lines = starts.map(
    (start, i) => `${[text.slice(start, ends[i]), ...columns.map((tags) => tags[i])].map(cell).join("\t")}\n`,
  );
  if (given || lines.length <= LONGEST_BLOCK) return [`${lines.join("")}\n`];
  const continued = spansToTags(marked, starts.length, "iob2").map((tag) => tag.startsWith("I-"));
  const cuts = sentenceEnds(text, tokens).filter((end) => !continued[end]);
  return cuts.map((end, i) => `${lines.slice(cuts[i - 1] ?? 0, end).join("")}\n`);
}

/** CoNLL columns. If any document has several blocks, each document opens with `-DOCSTART-`. */
export function* conllLines(examples: readonly Example[], scheme: Scheme): Generator<string> {
  const depth = max(examples, ({ spans = [] }) => layersOf(spans).length) ?? 1;
  const blocks = examples.map((example) => conllBlocks(example, scheme, depth));
  const continues = ({ document }: Example, i: number): boolean =>
    document !== undefined && document === examples[i - 1]?.document;
  const marked = examples.some((example, i) => continues(example, i) || blocks[i].length > 1);
  for (const [i, example] of examples.entries()) {
    if (marked && !continues(example, i)) yield `-DOCSTART-${"\tO".repeat(depth)}\n\n`;
    yield* blocks[i];
  }
}

/** How many entities directly follow one with the same label. The IO scheme cannot tell such a pair from one entity. */
export function countTouching(examples: readonly Example[]): number {
  const touching = (text: string, spans: readonly Span[]): Span[] =>
    spans.filter(
      ({ start, label }, i) => label === spans[i - 1]?.label && text.slice(spans[i - 1].end, start).trim() === "",
    );
  return examples.flatMap(({ text, spans = [] }) => layersOf(spans).flatMap((layer) => touching(text, layer))).length;
}
