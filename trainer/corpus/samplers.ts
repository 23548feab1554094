import { LINE_END } from "../../shared/heads/language/units.ts";
import { Random } from "../../shared/random.ts";
import { sentenceEnds } from "../../shared/text/sentences.ts";
import { WINDOW } from "../../shared/text/windows.ts";
import type { Corpus, EncodedText } from "./corpus.ts";
import { type Segment, segmentOf } from "./passage.ts";
import { SEVERAL_TEXTS } from "./privacy.ts";

/** Cuts a corpus into the items that a batch's size counts, and says which of them are read as one sequence. */
export interface Sampler {
  /** The tokens in each item. */
  readonly lengths: readonly number[];
  /** An epoch: every item once, in groups that are each one sequence. */
  shuffle(random: Random): number[][];
  segment(item: number, random: Random, epoch: number): Segment;
}

/**
 * The probabilities that a sentence is joined by the next one in its document, that a run of several is, and that either
 * is joined by unrelated text. A low `start` with a high `grow` gives both lone sentences and long runs, as users send.
 */
export interface Joining {
  readonly start: number;
  readonly grow: number;
  readonly strangers: number;
}

const singly =
  (count: number): Sampler["shuffle"] =>
  (random) =>
    Array.from(random.permutation(count), (item) => [item]);

/** A text's sentences. No cut falls inside a span, and a corpus's own sentence is kept whole if it fits in a window. */
function sentencesOf(text: EncodedText): Segment[] {
  const { source, entries, spans, example } = text;
  const breaks = new Set(example.tokens ? [] : sentenceEnds(source.text, source.tokens));
  const inside = new Uint8Array(entries.length + 1);
  for (const { start, end } of spans) inside.fill(1, start + 1, end);
  const segments: Segment[] = [];
  for (let from = 0, to = 1; to <= entries.length; to++) {
    if (to < entries.length && (inside[to] || !(breaks.has(to) || to - from >= WINDOW))) continue;
    segments.push(segmentOf(text, from, to));
    from = to;
  }
  return segments;
}

const areNeighbours = ({ text: a }: Segment, { text: b }: Segment): boolean =>
  a === b ||
  (["document", "excerptOf"] as const).some((key) => a.example[key] !== undefined && a.example[key] === b.example[key]);

/** Windows of a few sentences in a row, as a tagger is given when it is served. They fall differently in each epoch. */
export function sentenceSampler({ texts }: Corpus, joining: Joining): Sampler {
  const segments = texts.flatMap(sentencesOf);
  const lengths = segments.map(({ from, to }) => to - from);

  /** Joins each group to the one before it with some probability, if they fit in a window and have one kind of labels. */
  function merged(
    groups: number[][],
    random: Random,
    probability: (last: Segment, next: Segment, run: number) => number,
  ): number[][] {
    const result: number[][] = [];
    let tokens = 0;
    for (const group of groups) {
      const before = result.at(-1);
      const [last, next] = [before && segments[before[before.length - 1]], segments[group[0]]];
      const length = group.reduce((sum, item) => sum + lengths[item], 0);
      const joins =
        before &&
        last &&
        tokens + length <= WINDOW &&
        !last.candidates === !next.candidates &&
        random.float() < probability(last, next, before.length);
      if (joins) before?.push(...group);
      else result.push(group);
      tokens = joins ? tokens + length : length;
    }
    return result;
  }

  return {
    lengths,
    segment: (item) => segments[item],
    shuffle(random) {
      const single = segments.map((_, item) => [item]);
      const runs = merged(single, random, (last, next, run) =>
        areNeighbours(last, next) ? joining[run > 1 ? "grow" : "start"] : 0,
      );
      const shuffled = random.shuffled(runs);
      return merged(shuffled, random, () => joining.strangers);
    },
  };
}

/** Whole texts, for labels that describe all of one. Of a long text, a step sees one window, as the network does when served. */
export function textSampler({ texts }: Corpus): Sampler {
  const lengths = texts.map(({ entries }) => Math.min(WINDOW, entries.length));
  return {
    lengths,
    shuffle: singly(texts.length),
    segment(item, random) {
      const from = random.below(texts[item].entries.length - lengths[item] + 1);
      return segmentOf(texts[item], from, from + lengths[item]);
    },
  };
}

/** Whole texts, or windows of whole sentences that cover a long one. Each has its text's classes and its own entities. */
export function windowSampler({ texts }: Corpus): Sampler {
  const segments = texts.flatMap((text) => {
    const cuts = [0];
    for (const { from, to } of sentencesOf(text)) if (from > 0 && to - cuts[cuts.length - 1] > WINDOW) cuts.push(from);
    return cuts.map((from, i) => segmentOf(text, from, cuts[i + 1] ?? text.entries.length));
  });
  return {
    lengths: segments.map(({ from, to }) => to - from),
    shuffle: singly(segments.length),
    segment: (item) => segments[item],
  };
}

/**
 * All the texts as one stream, cut into sequences of one length at places that shift from epoch to epoch. Every sequence
 * has a token before it and one after it, for a language model to predict.
 */
export function streamSampler({ texts, lexicon }: Corpus, longest: number, seed: number): Sampler {
  const entries = new Int32Array(texts.reduce((sum, text) => sum + text.entries.length, 1));
  entries[0] = lexicon.add(LINE_END, SEVERAL_TEXTS);
  let at = 1;
  for (const text of texts) {
    entries.set(text.entries, at);
    at += text.entries.length;
  }
  const stream: EncodedText = { ...texts[0], entries, gaps: new Uint8Array(entries.length) };
  const inputs = entries.length - 2;
  const length = Math.min(longest, inputs);
  const count = Math.ceil(inputs / length);
  return {
    lengths: new Array<number>(count).fill(length),
    shuffle: singly(count),
    segment(item, _, epoch) {
      const shift = new Random(seed, "shift", epoch).below(length);
      const from = 1 + Math.max(0, Math.min(item * length - shift, inputs - length));
      return segmentOf(stream, from, from + length);
    },
  };
}
