import { layersOf, outerFirst } from "../heads/tags/nesting.ts";
import type { Entity } from "../model.ts";
import type { Range } from "../text/markup.ts";
import type { Span } from "../text/schemes.ts";
import { type Match, NO_ENTITY } from "./match.ts";

function beats(match: Match, entity: Entity): boolean {
  const inside = entity.start <= match.start && match.end <= entity.end;
  const longer = entity.end - entity.start > match.end - match.start;
  return match.override ?? !(inside && (longer || entity.score > (match.score ?? 1)));
}

export interface Resolution {
  /** The winners, in order. */
  readonly entities: Entity[];
  /** The matches of `O` rules that won, in order. */
  readonly exempt: Span[];
  /** The entities and matches that lost an overlap, but for those of `O` rules and those that only repeat their winner. */
  readonly losers: Span[];
}

/**
 * Resolves overlaps. Between rules, the match that starts first wins, then the longest, the surest, and the first
 * found. That match then meets the entities that it overlaps in `predicted`, which is in order and disjoint.
 */
function resolveFlat(predicted: readonly Entity[], matches: Match[], text: string): Resolution {
  const entities: Entity[] = [];
  const exempt: Span[] = [];
  const losers: Span[] = [];
  let next = 0;
  let taken = 0;

  /** The entities that a match replaces, or undefined if it loses. */
  function contest(match: Match): Entity[] | undefined {
    if (match.start < taken) return undefined;
    taken = match.end;
    while (next < predicted.length && predicted[next].end <= match.start) entities.push(predicted[next++]);
    let after = next;
    while (after < predicted.length && predicted[after].start < match.end) after++;
    const rivals = predicted.slice(next, after);
    if (!rivals.every((entity) => beats(match, entity))) return undefined;
    next = after;
    return rivals;
  }

  for (const match of matches.sort((a, b) => a.start - b.start || b.end - a.end || (b.score ?? 1) - (a.score ?? 1))) {
    const { label, start, end, score = 1 } = match;
    const beaten = contest(match);
    if (beaten) {
      for (const entity of beaten) {
        const isSame = entity.start === start && entity.end === end && entity.label === label && entity.score <= score;
        if (!isSame) losers.push(entity);
      }
      if (label === NO_ENTITY) exempt.push(match);
      else entities.push({ text: text.slice(start, end), label, start, end, score });
    } else if (label !== NO_ENTITY) losers.push(match);
  }
  return { entities: entities.concat(predicted.slice(next)), exempt, losers };
}

/**
 * The same where entities may nest. A match meets the outermost ones, and an inner entity stays as long as it lies
 * within a winner and is not the same as that.
 */
export function resolveOverlaps(predicted: readonly Entity[], matches: Match[], text: string): Resolution {
  const [outer, ...inner] = layersOf(predicted);
  const resolution = resolveFlat(outer, matches, text);
  if (inner.length === 0) return resolution;
  const { entities: winners, losers } = resolution;
  const entities = [...winners];
  for (const layer of inner) {
    let next = 0;
    for (const entity of layer) {
      while (next < winners.length && winners[next].end < entity.end) next++;
      const around = winners.at(next);
      const same = around && outerFirst(around, entity) === 0 && around.label === entity.label;
      (around && around.start <= entity.start && !same ? entities : losers).push(entity);
    }
  }
  return { ...resolution, entities: entities.sort(outerFirst) };
}

/** The parts of `spans` outside `exempt`, without the white space at each cut. Parts with no word are left out. */
export function outside<S extends Span>(spans: S[], exempt: readonly Range[], text: string): S[] {
  if (exempt.length === 0) return spans;
  const parts: S[] = [];
  function addPart(span: S, start: number, end: number): void {
    const part = text.slice(start, end);
    if (!/[\p{L}\p{N}]/u.test(part)) return;
    parts.push({ ...span, start: end - part.trimStart().length, end: start + part.trimEnd().length });
  }
  let first = 0;
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    while (first < exempt.length && exempt[first].end <= span.start) first++;
    let from = span.start;
    for (let i = first; i < exempt.length && exempt[i].start < span.end; from = exempt[i++].end) {
      addPart(span, from, exempt[i].start);
    }
    if (from === span.start) parts.push(span);
    else addPart(span, from, span.end);
  }
  return parts;
}
