import { max, min } from "d3-array";
import { html } from "hono/html";
import type { Span } from "../../../shared/text/schemes.ts";
import { whole } from "../../system/terminal.ts";
import { type Assessment, partsOf } from "../scoring/evaluate.ts";
import { keyOf } from "../scoring/spans.ts";
import type { Comparison } from "../statistics/comparison.ts";
import { someOf } from "../statistics/findings.ts";
import { card, classMarks, highlighted } from "./excerpts.ts";
import { callout, type Markup, tableOf } from "./page.ts";
import { changeTable, labelChangeTable } from "./scores.ts";

const MOST_SHOWN = 500;
/** Of a long text, the changes are shown as far as this many characters from the first. */
const REACH = 600;

const spansIn = (side: Assessment, text: number): readonly Span[] => (side.task === "ner" ? side.predicted[text] : []);

const classesIn = (side: Assessment, text: number): readonly string[] | undefined =>
  partsOf(side).find((part) => part.task === "classify")?.predicted[text];

/** The expected answer and the two models', in the part of the text where those two differ. Wrong marks stand out. */
function changeCard({ before, after }: Comparison, text: number): Markup {
  const example = after.examples[text];
  const spans = [after.task === "ner" ? (example.spans ?? []) : [], spansIn(before, text), spansIn(after, text)];
  const classes = [classesIn(after, text) && example.labels, classesIn(before, text), classesIn(after, text)];
  const [gold, old, fresh] = spans.map((side) => new Set(side.map(keyOf)));
  const changed = spans.flat().filter((span) => old.has(keyOf(span)) !== fresh.has(keyOf(span)));
  const first = min(changed, ({ start }) => start) ?? 0;
  const last = Math.min(first + REACH, max(changed, ({ end }) => end) ?? 0);
  const near = spans.map((side) => side.filter(({ start, end }) => end > first && start < last));
  const range = { start: min(near.flat(), ({ start }) => start) ?? 0, end: max(near.flat(), ({ end }) => end) ?? 0 };
  const [expected, was, is] = near.map(
    (side, i) =>
      html`${classes[i] && classMarks(classes[i], classes[0])}${changed.length > 0 && highlighted(example.text, range, side, (span) => gold.has(keyOf(span)))}`,
  );
  return card(
    example,
    [
      ["Expected", "good", expected],
      ["Baseline", "good", was],
      ["Model", "good", is],
    ],
    changed.length === 0,
  );
}

function textList(comparison: Comparison, improved: boolean): Markup {
  const texts = improved ? comparison.better : comparison.worse;
  const count = whole(texts.length) + (texts.length > MOST_SHOWN ? `, of which ${MOST_SHOWN} are shown` : "");
  return html`<details ${improved ? "" : "open"}><summary>Texts that got ${improved ? "better" : "worse"} <span>${count}</span></summary>
<div class="cases" tabindex="0">${texts.slice(0, MOST_SHOWN).map((text) => changeCard(comparison, text))}</div></details>`;
}

export function comparisonSection(comparison: Comparison, baseline: string): Markup {
  const { changes, goneLabels, newLabels } = comparison;
  const labels = comparison.labels.filter(({ before, after }) => before !== after);
  return html`<h2>Compared with ${baseline}</h2>
${goneLabels.length > 0 && callout("Gone:", `the baseline gives ${someOf(goneLabels)}, and the model does not.`)}
${newLabels.length > 0 && callout("New:", `the model gives ${someOf(newLabels)}, and the baseline does not.`, true)}
<p class="note">Both ran on the same texts. The p-value says how often two equally good models would differ by as much.</p>
${tableOf(changeTable(changes))}
${labels.length > 0 && html`<details><summary>Labels that changed <span>${whole(labels.length)}</span></summary>${tableOf(labelChangeTable(labels))}</details>`}
${textList(comparison, false)}${textList(comparison, true)}`;
}
