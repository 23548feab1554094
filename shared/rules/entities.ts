import { layersOf } from "../heads/tags/nesting.ts";
import { textOf } from "../input.ts";
import type { Entity, Input, PredictOptions, Tagging } from "../model.ts";
import { GivenTokens } from "../text/given-tokens.ts";
import { type OffsetUnit, offsetConverter } from "../text/offsets.ts";
import type { Span } from "../text/schemes.ts";
import type { Action } from "./match.ts";

/**
 * The key of an option, and of the `Findings` that it adds to the answer of a tagger with rules. It is a symbol
 * so that no request can set it and no reply shows it.
 */
export const ALL_FOUND: unique symbol = Symbol("all found");

/** With no score, it counts as certain. */
export type Found = Span & Pick<Action, "score" | "recogniser">;

/** In UTF-16 offsets. */
interface Findings {
  /** Every span that the model or a rule found and no `O` rule exempts, whichever won. The winners come first. */
  readonly found: Found[];
  /** What `O` rules exempt, in order and disjoint. */
  readonly exempt: Span[];
}

export type RuledOptions = PredictOptions & { readonly [ALL_FOUND]?: boolean };
export type RuledTagging = Tagging & { readonly [ALL_FOUND]?: Findings };

/**
 * A tagger's answer with other entities in it. They and all its other spans come in UTF-16 offsets, and are converted
 * to `unit` in place, since a long text can have half a million.
 */
export function withEntities(tagging: Tagging, entities: Entity[], input: Input, unit: OffsetUnit = "utf16"): Tagging {
  const given = typeof input === "string" ? undefined : new GivenTokens(input.tokens);
  const [tags, ...innerTags] = given ? layersOf(entities).map((layer) => given.tag(layer)) : [];
  // The converter is quickest when its offsets rise, as they do within a layer.
  const lists =
    unit === "utf16" ? [] : [...layersOf(entities), tagging.candidates ?? [], tagging.uncertainTokens ?? []];
  for (const spans of lists as { start: number; end: number }[][]) {
    const convert = offsetConverter(textOf(input), unit);
    for (const span of spans) {
      span.start = convert(span.start);
      span.end = convert(span.end);
    }
  }
  const convert = offsetConverter(textOf(input), unit);
  for (const pair of tagging.tokenOffsets ?? []) [pair[0], pair[1]] = pair.map(convert);
  return { ...tagging, entities, ...(tags && { tags }), ...(tagging.innerTags && { innerTags }) };
}
