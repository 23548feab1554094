// Nested corpora such as GermEval 2014 give each depth of entities a column of tags.

import { tagsToSpans } from "../../../shared/text/schemes.ts";
import type { Example } from "../example.ts";
import type { Reading } from "../records/reader.ts";
import { type Sentence, taggedExamples } from "../records/tags.ts";
import { shareOf } from "../tally.ts";

export interface NestedSentence extends Sentence {
  /** The tags of each further column. */
  readonly inner: readonly (readonly string[])[];
}

/**
 * Whether a column marks entities inside those of another. One that marks most of the same ranges again is something
 * else, such as a finer set of labels or a model's predictions.
 */
export function liesInside(inner: readonly string[], outer: readonly string[]): boolean {
  const spans = tagsToSpans(inner);
  const ends = new Map(spans.map(({ start, end }) => [start, end]));
  const covered = shareOf(spans, ({ start, end }) => !outer.slice(start, end).includes("O"));
  const repeated = shareOf(tagsToSpans(outer), ({ start, end }) => ends.get(start) === end);
  return spans.length === 0 || (covered >= 0.9 && repeated < 0.5);
}

/** The sentences as examples that have the spans of all their columns. */
export function* nestedExamples(sentences: readonly NestedSentence[], reading: Reading): Generator<Example> {
  const depths = (sentences[0]?.inner ?? []).map((_, depth) => {
    const marked = sentences.flatMap((sentence) =>
      sentence.inner[depth].some((tag) => tag !== "O") ? { ...sentence, tags: sentence.inner[depth] } : [],
    );
    return new Map(Array.from(taggedExamples(marked, reading), ({ origin, spans = [] }) => [origin, spans]));
  });
  for (const example of taggedExamples(sentences, reading)) {
    const inner = depths.flatMap((spans) => spans.get(example.origin) ?? []);
    yield inner.length > 0 ? { ...example, spans: [...(example.spans ?? []), ...inner] } : example;
  }
}
