// Users' texts with their spans marked, cut to what a reader needs.

import { html } from "hono/html";
import { outerFirst } from "../../../shared/heads/tags/nesting.ts";
import { markSpans } from "../../../shared/text/mark-spans.ts";
import type { Range } from "../../../shared/text/markup.ts";
import type { Span } from "../../../shared/text/schemes.ts";
import type { Example } from "../../data/example.ts";
import { place } from "../../data/problems.ts";
import type { Markup } from "./page.ts";

export const EXCERPT_STYLES = `
details { border-top: 1px solid var(--rule); }
summary { padding: .6rem 0; font-weight: 600; cursor: pointer; }
summary span, .case dt, .case cite { color: var(--faint); font-weight: 400; }
.cases { max-height: 30rem; margin-bottom: 1rem; overflow-y: auto; }
.case { margin: 0 0 .6rem; padding: .6rem .9rem; border-radius: .5rem; background: var(--panel); }
.case cite { font-size: .8rem; font-style: normal; }
.case dl { display: grid; grid-template-columns: 5rem 1fr; gap: .2rem .5rem; margin: 0; }
.case dd, .case p { margin: 0; }
mark { padding: .05rem .25rem; border-radius: .25rem; color: inherit; }
mark { background: color-mix(in srgb, var(--tone) 16%, var(--paper)); }
mark mark { padding-block: 0; outline: 1px solid var(--tone); outline-offset: -1px; }
mark small { margin-inline-start: .35rem; color: var(--tone); font-weight: 700; unicode-bidi: isolate; }
.case .good { --tone: var(--good); }
.case .bad { --tone: var(--bad); }
@media (max-width: 30rem) { .case dl { grid-template-columns: 1fr; } }
`;

/** The characters shown on each side of some spans, and of a text that has none to show. */
const CONTEXT = 80;
const LONGEST_TEXT = 1000;

/** The text before `end`, from `CONTEXT` characters back, without half a word or half a character at the cut. */
function before(text: string, end: number): string {
  if (end <= CONTEXT) return text.slice(0, end);
  return `…${text.slice(end - CONTEXT, end).replace(/^(\S{0,20}\s|[\udc00-\udfff])/, "")}`;
}

/** Likewise, the text from `start` to `end`. */
function upTo(text: string, start: number, end: number): string {
  if (end >= text.length) return text.slice(start);
  return `${text.slice(start, end).replace(/(\s\S{0,20}|[\ud800-\udbff])$/, "")}…`;
}

/** A mark has the tone of its line, unless it is told whether it is right. */
const marked = (inside: Markup, isRight?: boolean): Markup =>
  isRight === undefined
    ? html`<mark>${inside}</mark>`
    : html`<mark class="${isRight ? "good" : "bad"}">${inside}</mark>`;

/** A range of a text in its context, with the spans in it marked. */
export function highlighted(
  text: string,
  range: Range,
  spans: readonly Span[],
  isRight?: (span: Span) => boolean,
): Markup {
  const pieces = markSpans<Span, Markup>(
    text,
    spans.toSorted(outerFirst),
    (span, inside) => marked(html`${inside}<small>${span.label}</small>`, isRight?.(span)),
    range,
  );
  return html`${before(text, range.start)}${pieces}${upTo(text, range.end, range.end + CONTEXT)}`;
}

export const classMarks = (labels: readonly string[], right?: readonly string[]): Markup =>
  labels.length > 0
    ? html`${labels.map((label) => html`${marked(html`${label}`, right?.includes(label))} `)}`
    : html`<i>no class</i> `;

export type Line = readonly [name: string, tone: "good" | "bad", content: Markup];

/** One text's place, and a line for each answer to it. `withText` is for lines that do not hold the text themselves. */
export const card = ({ origin, text }: Example, lines: readonly Line[], withText = false, classes = ""): Markup =>
  html`<div class="case ${classes}"><cite>${place(origin)}</cite>${withText && html`<p dir="auto">${upTo(text, 0, LONGEST_TEXT)}</p>`}<dl>
${lines.map(([name, tone, content]) => html`<dt>${name}</dt><dd class="${tone}" dir="auto">${content}</dd>`)}</dl></div>`;
