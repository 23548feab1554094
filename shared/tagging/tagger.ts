import type { Network } from "../engines/engine.ts";
import type { TaggerHead } from "../file/manifest.ts";
import { featurizerOf, type ModelParts } from "../file/model-file.ts";
import { floatsOf } from "../file/tensor.ts";
import { rounded, textOf } from "../input.ts";
import type { Entity, Input, PredictOptions, Tagger, Tagging } from "../model.ts";
import { type OffsetUnit, offsetConverter } from "../text/offsets.ts";
import { sentenceEnds } from "../text/sentences.ts";
import { type Tokens, tokenize } from "../text/tokenizer.ts";
import { batchOf, runsOf, type Tokenized, type Window, windowsOf } from "../windows.ts";
import { Decoder, type ScoredSpan } from "./decoder.ts";
import { spansToTags } from "./schemes.ts";
import { TagSet } from "./tag-set.ts";

/** The context on each side of a cut in a long sentence. An entity up to this long is never cut. */
const MARGIN = 32;

interface Document extends Tokenized {
  /** If the caller gave tokens: how many, and which of them each of our tokens lies in. */
  readonly given?: { readonly count: number; readonly owners: readonly number[] };
  /** Over our tokens. */
  readonly spans: ScoredSpan[];
  readonly tokenScores?: number[];
}

function ownersOf(given: readonly string[], { starts }: Tokens): number[] {
  let owner = -1;
  let nextStart = 0;
  return starts.map((start) => {
    while (start >= nextStart) nextStart += given[++owner].length + 1;
    return owner;
  });
}

function documentOf(input: Input, details?: boolean): Document {
  const text = textOf(input);
  const tokens = tokenize(text);
  const given =
    typeof input === "string" ? undefined : { count: input.tokens.length, owners: ownersOf(input.tokens, tokens) };
  return { text, tokens, given, spans: [], tokenScores: details ? [] : undefined };
}

function* sentenceWindows(documents: readonly Document[]): Generator<Window<Document>> {
  for (const document of documents) {
    let start = 0;
    for (const end of document.given ? [document.tokens.starts.length] : sentenceEnds(document.text, document.tokens)) {
      yield* windowsOf(document, start, end, MARGIN);
      start = end;
    }
  }
}

/** Bans the tags that would start or end an entity inside one of the caller's tokens. */
function keepTokensWhole(scores: Float32Array, owners: readonly number[], { from, to }: Window, tags: TagSet): void {
  for (let token = from; token < to; token++) {
    const joinsLast = owners[token] === owners[token - 1];
    const joinsNext = owners[token] === owners[token + 1];
    for (let tag = 0; (joinsLast || joinsNext) && tag < tags.outside; tag++) {
      const banned = (joinsLast && !tags.continues(tag)) || (joinsNext && !tags.goesOn(tag));
      if (banned) scores[(token - from) * tags.size + tag] = Number.NEGATIVE_INFINITY;
    }
  }
}

function taggingOf({ text, tokens, spans, given, tokenScores }: Document, unit: OffsetUnit): Tagging {
  const convert = offsetConverter(text, unit);
  const entities = spans.map((span): Entity => {
    const start = tokens.starts[span.start];
    const end = tokens.ends[span.end - 1];
    const score = rounded(span.score);
    return { text: text.slice(start, end), label: span.label, start: convert(start), end: convert(end), score };
  });
  const tagging = tokenScores ? { entities, tokenScores } : { entities };
  if (!given) return tagging;
  const { owners, count } = given;
  const owned = spans.map(({ start, end, label }) => ({ start: owners[start], end: owners[end - 1] + 1, label }));
  return { ...tagging, tags: spansToTags(owned, count, "iob2") };
}

export function createTagger(parts: ModelParts<TaggerHead>, network: Network): Tagger {
  const { head, scores = {} } = parts.manifest;
  const featurizer = featurizerOf(parts);
  const tags = new TagSet(head.labels);
  const decoder = new Decoder(tags, head.crf ? floatsOf(parts.tensors["crf.moves"]) : undefined);

  function collect(window: Window<Document>, scores: Float32Array): void {
    const { source, from, first, last } = window;
    if (source.given) keepTokensWhole(scores, source.given.owners, window, tags);
    const tokenScores: number[] | undefined = source.tokenScores && [];
    const spans = decoder.decode(scores, tokenScores);
    if (tokenScores) source.tokenScores?.push(...tokenScores.slice(first - from, last - from).map(rounded));
    for (const { start, end, label, score } of spans) {
      // An entity belongs to the window that it starts in.
      const free = Math.max(first, source.spans.at(-1)?.end ?? 0);
      if (from + start >= free && from + start < last) {
        source.spans.push({ start: from + start, end: from + end, label, score });
      }
    }
  }

  async function predictMany(inputs: readonly Input[], options: PredictOptions = {}): Promise<Tagging[]> {
    const documents = inputs.map((input) => documentOf(input, options.details));
    for (const run of runsOf(sentenceWindows(documents))) {
      const scores = await network.run(batchOf(run, featurizer));
      let at = 0;
      for (const window of run) {
        const size = (window.to - window.from) * tags.size;
        collect(window, scores.subarray(at, at + size));
        at += size;
      }
    }
    return documents.map((document) => taggingOf(document, options.offsets ?? "utf16"));
  }

  return {
    task: "ner",
    labels: head.labels,
    engine: network.engine,
    scores,
    predictMany,
    predict: async (input, options) => (await predictMany([input], options))[0],
  };
}
