import { textOf } from "../input.ts";
import type { Input } from "../model.ts";
import { replaceable, unionOf } from "../redaction/redact.ts";
import type { KnownValues } from "../redaction/repeats.ts";
import { structureOf } from "../redaction/structure.ts";
import { kindAt, SYMBOL } from "../text/characters.ts";
import type { Span } from "../text/schemes.ts";
import { ALL_FOUND, type Found, type RuledTagging } from "./entities.ts";
import { outside } from "./overlaps.ts";
import { Views } from "./views.ts";

/** A miss costs more than a word too many, so a token is hidden if it is this likely to be part of an entity. */
const RECALL = 0.1;

/** Hiding a repeat can make a new value, whose own repeats are then looked for, but only this many times over. */
const MOST_ROUNDS = 3;

/** Which findings are to be hidden. */
export interface Policy {
  readonly labels: ReadonlySet<string>;
  readonly minScore: number;
}

/** Whether one span follows another with nothing, or only a space, between them. */
const touches = ({ end }: Span, { start }: Span, text: string): boolean =>
  start === end || (start === end + 1 && text[end] === " ");

/** Joins the uncertain tokens that touch, and leaves out those that are lone marks. */
function runsOf(uncertainTokens: readonly Found[], text: string): Found[] {
  const runs: Found[] = [];
  for (const token of uncertainTokens) {
    const last = runs.at(-1);
    if (last?.label === token.label && touches(last, token, text)) runs[runs.length - 1] = { ...last, end: token.end };
    else runs.push(token);
  }
  return runs.filter(({ start, end }) => end - start > 1 || kindAt(text, start) !== SYMBOL);
}

/** Lets each run grow into a span of its label that it touches, so that the two become one value. Both lists are in order. */
function attached(runs: readonly Found[], spans: readonly Found[], text: string): Found[] {
  let next = 0;
  return runs.map((run) => {
    while (next < spans.length && spans[next].start < run.end) next++;
    const joins = (span: Found | undefined): span is Found =>
      span?.label === run.label && (touches(span, run, text) || touches(run, span, text));
    const neighbours = [spans[next - 1], spans[next]].filter(joins);
    if (neighbours.length === 0) return run;
    const [first, last] = [neighbours[0], neighbours[neighbours.length - 1]];
    return { ...first, start: Math.min(run.start, first.start), end: Math.max(run.end, last.end) };
  });
}

/** One input on its way to being redacted. */
export class Draft {
  readonly text: string;
  /** In order and disjoint. */
  spans: Found[];
  private readonly exempt: readonly Span[];
  /** The words that the model was at all unsure of. */
  private readonly suspects = new Set<string>();

  constructor(input: Input, tagging: RuledTagging, { labels, minScore }: Policy) {
    const { found = tagging.entities, exempt = [] } = tagging[ALL_FOUND] ?? {};
    const wanted = ({ label, score = 1 }: Found): boolean => score >= minScore && labels.has(label);
    this.text = textOf(input);
    this.exempt = exempt;
    const { uncertainTokens = [] } = tagging;
    for (const { text } of uncertainTokens) this.suspects.add(text);
    const sure = unionOf(found.filter(wanted));
    const likely = uncertainTokens.filter((token) => token.score >= RECALL && wanted(token));
    const runs = outside(runsOf(likely, this.text), exempt, this.text);
    this.spans = unionOf(sure.concat(attached(runs, sure, this.text)));
  }

  /** Tells `known` of each span's value, and of the pieces that markup cuts it into. It returns whether any was new. */
  teach(known: KnownValues): boolean {
    const { text, spans } = this;
    const structure = spans.length > 0 ? structureOf(text) : undefined;
    const values: Found[] = structure ? spans.concat(replaceable(text, spans, structure)) : spans;
    return values.reduce((news, one) => known.add(text.slice(one.start, one.end), one.label, one.score) || news, false);
  }

  /** Adds the known values that the text has elsewhere, and returns whether there were any. */
  addRepeats(known: KnownValues): boolean {
    const { text, spans, suspects } = this;
    const isHidden = new Uint8Array(text.length);
    for (const { start, end } of spans) isHidden.fill(1, start, end);
    const isVisible = (start: number, end: number): boolean => isHidden.subarray(start, end).includes(0);
    const repeats = new Views(text).search({ find: (view, report) => known.find(view, suspects, report) }, isVisible);
    const uncovered = outside(repeats, this.exempt, text).filter(({ start, end }) => isVisible(start, end));
    if (uncovered.length > 0) this.spans = unionOf(spans.concat(uncovered));
    return uncovered.length > 0;
  }
}

/**
 * What to hide in inputs that belong together: all that was found, what the model only suspects, and every repeat of a
 * value from any of them or from `known`, which learns their values. Each input's spans are in order and disjoint.
 */
export function spansToHide(drafts: readonly Draft[], known: KnownValues): Found[][] {
  const teach = (some: readonly Draft[]): boolean => some.map((draft) => draft.teach(known)).includes(true);
  teach(drafts);
  for (let round = 0; round < MOST_ROUNDS && !known.isEmpty; round++) {
    if (!teach(drafts.filter((draft) => draft.addRepeats(known)))) break;
  }
  return drafts.map(({ spans }) => spans);
}
