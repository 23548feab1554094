import { html } from "hono/html";
import { ranked, tally } from "../../data/tally.ts";
import { whole } from "../../system/terminal.ts";
import type { Markup } from "./page.ts";

/** A label, or an outcome that is no label. Symbols cannot be mistaken for whatever users call their labels. */
export type Heading = string | symbol;
export type Pair = readonly [gold: Heading, predicted: Heading];

export const NOTHING = Symbol("nothing");
export const OTHER_EXTENT = Symbol("other extent");
export const OUT_OF_SCOPE = Symbol("out of scope");

const MOST_LABELS = 100;

export const CONFUSION_STYLES = `
.confusion td { min-width: 1.6rem; padding: .3rem .45rem; border: 1px solid var(--rule); text-align: center; }
.confusion td { background: color-mix(in srgb, var(--bad) var(--share, 0%), transparent); }
.confusion td.right { background: color-mix(in srgb, var(--good) var(--share, 0%), transparent); }
.confusion th { padding: .3rem .45rem; border: 0; white-space: nowrap; }
.confusion thead th { text-align: center; vertical-align: bottom; }
.confusion tbody th { position: sticky; left: 0; background: var(--paper); }
.confusion.wide { font-size: .75rem; line-height: 1.3; }
.confusion.wide :is(th, td) { min-width: 1rem; padding: 0 .15rem; }
.confusion.wide thead span { writing-mode: vertical-rl; rotate: 180deg; }
.confusion i { color: var(--faint); font-weight: 400; }
`;

const nameOf = (heading: Heading): Markup =>
  typeof heading === "string" ? html`<span>${heading}</span>` : html`<span><i>${heading.description}</i></span>`;

/** Expected labels down the side, predicted ones along the top. A cell's shade is its share of its row. */
export function confusionMatrix(pairs: readonly Pair[], title: string): Markup {
  const counts = new Map<Heading, Map<Heading, number>>();
  for (const [gold, predicted] of pairs) {
    const row = counts.get(gold) ?? new Map<Heading, number>();
    counts.set(gold, row.set(predicted, (row.get(predicted) ?? 0) + 1));
  }
  const used = ranked(tally(pairs.flat())).map(([heading]) => heading);
  const labels = used.filter((heading) => typeof heading === "string");
  const headings = [
    ...labels.slice(0, MOST_LABELS),
    ...[OTHER_EXTENT, OUT_OF_SCOPE, NOTHING].filter((one) => used.includes(one)),
  ];
  const rowOf = (gold: Heading): Markup => {
    const row = counts.get(gold) ?? new Map<Heading, number>();
    const total = [...row.values()].reduce((sum, count) => sum + count, 0);
    const cells = headings.map((predicted) => {
      const count = row.get(predicted);
      if (!count) return html`<td></td>`;
      const shade = Math.round(6 + 34 * Math.sqrt(count / total));
      return html`<td class="${gold === predicted ? "right" : ""}" style="--share:${shade}%">${whole(count)}</td>`;
    });
    return html`<tr><th scope="row">${nameOf(gold)}</th>${cells}</tr>`;
  };
  const cut =
    labels.length > MOST_LABELS ? ` It shows the ${MOST_LABELS} commonest of ${whole(labels.length)} labels.` : "";
  return html`<h2>${title}</h2>
<p class="note">Each row is what was expected, and each column what was predicted.${cut}</p>
<div class="scroll" tabindex="0"><table class="confusion ${headings.length > 9 ? "wide" : ""}">
<thead><tr><th></th>${headings.map((heading) => html`<th scope="col">${nameOf(heading)}</th>`)}</tr></thead>
<tbody>${headings.map(rowOf)}</tbody>
</table></div>`;
}
