// How well redaction hides the gold spans. Labels play no part: a name that is hidden as a place is still hidden.

import { sum } from "d3-array";
import type { Input, Tagger } from "../../../shared/model.ts";
import { hiddenSpans } from "../../../shared/rules/select.ts";
import type { Range } from "../../../shared/text/markup.ts";
import type { Example } from "../../data/example.ts";
import { groupBy } from "../../data/tally.ts";
import { ratio } from "./counts.ts";
import { BATCH } from "./results.ts";

export interface RedactionScores {
  /** The fraction of gold spans that can still be read. */
  readonly visible: number;
  /** The fraction of the characters outside gold spans that are hidden, not counting white space. */
  readonly otherHidden: number;
  readonly labels: Record<string, { readonly visible: number; readonly support: number }>;
}

/** What redaction did to one text. */
export interface Exposure {
  readonly spans: readonly { readonly label: string; readonly visible: boolean }[];
  readonly otherCharacters: number;
  readonly otherHidden: number;
}

/** A span is hidden once this share of its letters and digits is. */
const ENOUGH = 0.8;

function maskOf(length: number, ranges: readonly Range[]): Uint8Array {
  const mask = new Uint8Array(length);
  for (const { start, end } of ranges) mask.fill(1, start, end);
  return mask;
}

const placesOf = (text: string, characters: RegExp): number[] =>
  Array.from(text.matchAll(characters), ({ index }) => index);

export function exposureOf({ text, spans = [] }: Pick<Example, "text" | "spans">, hidden: readonly Range[]): Exposure {
  const [isGold, isHidden] = [spans, hidden].map((ranges) => maskOf(text.length, ranges));
  const others = placesOf(text, /\S/gu).filter((at) => !isGold[at]);
  return {
    spans: spans.map(({ start, end, label }) => {
      const value = text.slice(start, end);
      const places = placesOf(value, /[\p{L}\p{N}]/u.test(value) ? /[\p{L}\p{N}]/gu : /\S/gu);
      return { label, visible: sum(places, (at) => isHidden[start + at]) / places.length < ENOUGH };
    }),
    otherCharacters: others.length,
    otherHidden: sum(others, (at) => isHidden[at]),
  };
}

/** Runs the tagger as `redact` does, which may hide more than the entities that it returns. */
export async function exposuresOf(
  tagger: Tagger,
  examples: readonly Example[],
  inputs: readonly Input[],
): Promise<Exposure[]> {
  const exposures: Exposure[] = [];
  for (let at = 0; at < inputs.length; at += BATCH) {
    for (const hidden of await hiddenSpans(tagger, inputs.slice(at, at + BATCH))) {
      exposures.push(exposureOf(examples[exposures.length], hidden));
    }
  }
  return exposures;
}

export function scoreRedaction(exposures: readonly Exposure[]): RedactionScores {
  const all = exposures.flatMap(({ spans }) => spans);
  const visibleIn = (spans: Exposure["spans"]): number =>
    ratio(spans.filter((one) => one.visible).length, spans.length);
  const labels = Array.from(
    groupBy(all, ({ label }) => label),
    ([label, spans]) => [label, { visible: visibleIn(spans), support: spans.length }] as const,
  );
  return {
    visible: visibleIn(all),
    otherHidden: ratio(
      sum(exposures, (one) => one.otherHidden),
      sum(exposures, (one) => one.otherCharacters),
    ),
    labels: Object.fromEntries(labels),
  };
}
