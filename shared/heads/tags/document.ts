import type { Embedder } from "../../embedder/embedder.ts";
import { rounded, textOf } from "../../input.ts";
import type { Entity, Input, PredictOptions, Tagging } from "../../model.ts";
import type { Outputs } from "../../network/batch.ts";
import { GivenTokens } from "../../text/given-tokens.ts";
import type { PlainText } from "../../text/markup.ts";
import { offsetConverter } from "../../text/offsets.ts";
import { type Reading, readText } from "../../text/read.ts";
import type { ScoredSpan } from "../../text/schemes.ts";
import { sentenceEnds } from "../../text/sentences.ts";
import type { Tokens } from "../../text/tokenizer.ts";
import { WINDOW, type Window, windowsAtBreaks, windowsOf } from "../../text/windows.ts";
import type { Scored } from "../classes/branches.ts";
import { insideCompound } from "./compounds.ts";
import { encourageConsistency } from "./consistency.ts";
import type { Decoder } from "./decoder.ts";
import type { TagsHead } from "./head.ts";
import type { Emitted, InnerLayer } from "./inner-layer.ts";
import { layersOf, outerFirst } from "./nesting.ts";
import type { TagSet } from "./tag-set.ts";
import type { TextClasses } from "./text-classes.ts";
import { uncertainTokensOf } from "./uncertain-tokens.ts";

/** How a model reads text. One that does not see gaps cannot tell where a sentence ends, so it is given one at a time. */
export type TextHandling = Partial<Pick<Embedder, "gaps" | "cuts"> & Pick<TagsHead, "consistency" | "wholeCompounds">>;

/** What turns a network's outputs into answers. */
export interface Readout extends TextHandling {
  /** The output that has the outermost tags. */
  readonly name: string;
  readonly decoder: Decoder;
  readonly inner?: InnerLayer;
  readonly classes?: TextClasses;
}

/** The tokens of context on each side of a cut between windows. */
const MARGINS = { atBreak: 8, elsewhere: 32 };

/** Bans the tags that would start or end an entity between a token and the one before it, where the two are `tied`. */
function keepTogether(
  scores: Float32Array,
  tied: (token: number) => boolean,
  from: number,
  to: number,
  tags: TagSet,
): void {
  for (let token = from, joinsNext = false; token < to; token++) {
    const joinsLast = joinsNext;
    joinsNext = token + 1 < to && tied(token + 1);
    for (let tag = 0; (joinsLast || joinsNext) && tag < tags.outside; tag++) {
      const banned = (joinsLast && !tags.continues(tag)) || (joinsNext && !tags.goesOn(tag));
      if (banned) scores[(token - from) * tags.size + tag] = Number.NEGATIVE_INFINITY;
    }
  }
}

/** Maps a list and empties it as it goes, so that a long text's million spans are not held twice. */
function drain<From, To>(items: From[], convert: (item: From) => To): To[] {
  const converted: To[] = [];
  for (items.reverse(); items.length > 0; ) converted.push(convert(items.pop() as From));
  return converted;
}

/** One input of a tagger. It hands out its windows, and gathers their entities as their scores come back in order. */
export class Document implements Reading {
  readonly text: string;
  readonly tokens: Tokens;
  readonly plain: PlainText;
  /** The text as it was sent. */
  private readonly source: string;
  /** The caller's own tokens, and for each of ours the one that it lies in. */
  private readonly given: { tokens: GivenTokens; owners: number[] } | undefined;
  /** Over our tokens: the outermost entities, and those inside them. */
  private readonly spans: ScoredSpan[] = [];
  private readonly innerSpans: ScoredSpan[] = [];
  private readonly classScores: Scored | undefined;
  private readonly candidates: ScoredSpan[] = [];
  private readonly uncertainTokens: ScoredSpan[] = [];
  private readonly tokenScores: number[] = [];
  /** Where the last window ended. */
  private edge = 0;

  constructor(
    input: Input,
    private readonly options: PredictOptions,
    private readonly readout: Readout,
  ) {
    this.source = textOf(input);
    ({ text: this.text, tokens: this.tokens, plain: this.plain } = readText(this.source, readout.cuts));
    this.classScores = readout.classes?.begin(this);
    if (typeof input === "string") return;
    const tokens = new GivenTokens(input.tokens);
    this.given = { tokens, owners: this.tokens.starts.map((start) => tokens.indexAt(this.plain.sourceStart(start))) };
  }

  *windows(): Generator<Window<Document>> {
    const { length } = this.tokens.starts;
    const { gaps } = this.readout;
    if (gaps ? length <= WINDOW : this.given) yield* windowsOf(this, 0, length, MARGINS.elsewhere);
    else if (gaps) yield* windowsAtBreaks(this, sentenceEnds(this.text, this.tokens), MARGINS);
    else {
      const ends = sentenceEnds(this.text, this.tokens);
      for (let i = 0; i < ends.length; i++) yield* windowsOf(this, ends[i - 1] ?? 0, ends[i], MARGINS.elsewhere);
    }
  }

  /** Decodes a window. It is this `sequence` of the outputs, and its first token has this `row`. */
  collect(window: Window, outputs: Outputs, sequence: number, row: number): void {
    const { name, consistency, inner, classes } = this.readout;
    const { from, to, first, last } = window;
    const { details, uncertainTokens } = this.options;
    const { size } = this.readout.decoder.tags;
    const emissions = outputs[name].subarray(row * size, (row + to - from) * size);
    const narrow = this.classScores && classes?.collect(this.classScores, window, outputs, sequence, emissions);
    const decoder = narrow ?? this.readout.decoder;
    const scores = narrow ? narrow.narrow(emissions) : emissions;
    const { tags } = decoder;
    const shifted = ({ start, end, label, score }: ScoredSpan): ScoredSpan => ({
      start: from + start,
      end: from + end,
      label,
      score,
    });
    if (consistency) encourageConsistency(scores, window, tags, consistency);
    this.keepWordsWhole(scores, from, to, tags, this.readout.wholeCompounds);
    const tokenScores: number[] | undefined = details || uncertainTokens ? [] : undefined;
    const emitted: Emitted | undefined = inner && {
      outputs,
      offset: row - from,
      adjust: this.keepWordsWhole.bind(this),
    };
    const decoded = decoder.decode(scores, tokenScores);
    for (const span of decoded.map(shifted)) {
      const taken = this.add(span, window);
      if (!inner || !emitted || taken === undefined) continue;
      for (const one of inner.inside(span, emitted)) if (one.start >= taken) this.innerSpans.push(one);
    }
    this.edge = to;
    const isOwn = ({ start }: ScoredSpan): boolean => start >= first && start < last;
    if (tokenScores && uncertainTokens)
      this.uncertainTokens.push(...uncertainTokensOf(scores, decoder, decoded, tokenScores).map(shifted).filter(isOwn));
    if (tokenScores && details) this.tokenScores.push(...tokenScores.slice(first - from, last - from).map(rounded));
    if (this.options.candidates) this.candidates.push(...decoder.candidates(scores).map(shifted).filter(isOwn));
  }

  result(): Tagging {
    const { source, tokens, plain, given, classScores, innerSpans } = this;
    const spans = innerSpans.length > 0 ? this.spans.concat(innerSpans).sort(outerFirst) : this.spans;
    const { offsets = "utf16", details, candidates, uncertainTokens } = this.options;
    const convert = offsetConverter(source, offsets);
    const startOf = (token: number): number => plain.sourceStart(tokens.starts[token]);
    const endOf = (token: number): number => plain.sourceEnd(tokens.ends[token]);
    const entityOf = ({ start: first, end: after, label, score }: ScoredSpan): Entity => {
      const [start, end] = [startOf(first), endOf(after - 1)];
      return { text: source.slice(start, end), label, start: convert(start), end: convert(end), score: rounded(score) };
    };
    const entities = given ? spans.map(entityOf) : drain(spans, entityOf);
    const answer = classScores && this.readout.classes?.answer(classScores, this.options);
    const tagging: { -readonly [Key in keyof Tagging]: Tagging[Key] } = answer
      ? Object.assign(answer, { entities })
      : { entities };
    if (details) {
      tagging.tokenScores = this.tokenScores;
      tagging.tokenOffsets = tokens.starts.map((_, token) => [convert(startOf(token)), convert(endOf(token))]);
    }
    if (candidates) tagging.candidates = this.candidates.map(entityOf);
    if (uncertainTokens) tagging.uncertainTokens = drain(this.uncertainTokens, entityOf);
    if (given) {
      const [tags, ...innerTags] = layersOf(spans).map((layer) =>
        given.tokens.tag(layer.map(({ start, end, label }) => ({ start: startOf(start), end: endOf(end - 1), label }))),
      );
      tagging.tags = tags;
      if (this.readout.inner) tagging.innerTags = innerTags;
    }
    return tagging;
  }

  /** Keeps each of the caller's tokens whole, or in plain text, compounds if so asked. */
  private keepWordsWhole(scores: Float32Array, from: number, to: number, tags: TagSet, compounds?: boolean): void {
    const owners = this.given?.owners;
    if (owners) keepTogether(scores, (token) => owners[token] === owners[token - 1], from, to, tags);
    else if (compounds) keepTogether(scores, (token) => insideCompound(this, token), from, to, tags);
  }

  /**
   * Takes a span that reaches into its window's own tokens, [first, last), unless an earlier window has an entity there.
   * If that entity ran into the earlier window's edge, the two are one, so a span can be longer than any margin.
   * Returns the token from which the span was taken, if it was.
   */
  private add(span: ScoredSpan, { first, last }: Window): number | undefined {
    const { spans } = this;
    if (span.end <= first || span.start >= last) return undefined;
    const before = spans.at(-1);
    if (!before || before.end <= span.start) {
      spans.push(span);
      return span.start;
    }
    if (before.end !== this.edge || before.end >= span.end || before.label !== span.label) return undefined;
    spans[spans.length - 1] = { ...before, end: span.end, score: Math.min(before.score, span.score) };
    return before.end;
  }
}
