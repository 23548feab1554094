import { html } from "hono/html";
import type { Span } from "../../../shared/text/schemes.ts";
import { groupBy, ranked, tally } from "../../data/tally.ts";
import { whole } from "../../system/terminal.ts";
import type { Assessment, ClassAssessment, EntityAssessment } from "../scoring/evaluate.ts";
import { type Alignment, alignSpans, MISTAKE_KINDS } from "../scoring/mistakes.ts";
import { NOTHING, OTHER_EXTENT, OUT_OF_SCOPE, type Pair } from "./confusion.ts";
import { card, classMarks, highlighted, type Line } from "./excerpts.ts";
import type { Markup } from "./page.ts";

const TITLES = { label: "Wrong label", boundary: "Wrong extent", missed: "Missed", spurious: "Spurious" };
const MOST_SHOWN = 2000;
const OPEN_SECTIONS = 4;
/** The labels that the list can be narrowed to. */
const MOST_FILTERS = 100;

// The page runs no script, so radio buttons narrow the list. What a choice shows has the class of its id: `l` and a number.
const filterRules = Array.from(
  { length: MOST_FILTERS },
  (_, i) => `.mistakes:has(#l${i}:checked) :is(details, .case, summary span):not(.l${i})`,
);

export const MISTAKE_STYLES = `
fieldset { display: flex; flex-wrap: wrap; gap: .4rem; min-width: 0; margin: 0 0 1rem; padding: 0; border: 0; }
legend { padding: 0 0 .4rem; color: var(--faint); }
fieldset label { padding: .25rem .7rem .25rem .4rem; border: 1px solid var(--rule); border-radius: 1rem; cursor: pointer; }
fieldset label:has(:checked) { border-color: var(--accent); background: var(--panel); }
fieldset span { color: var(--faint); }
.mistakes:has(#all:checked) summary .narrowed { display: none; }
${filterRules.join(",\n")} { display: none; }
`;

interface Mistake {
  /** Those of its gold and its predicted spans. A wrong class has none, since its section is its label. */
  readonly labels: readonly string[];
  /** It is drawn only if it is shown. */
  draw(classes: string): Markup;
}

/** The mistakes of one head by their kind, and every outcome as a pair. */
export interface Analysis {
  readonly pairs: readonly Pair[];
  readonly mistakes: readonly (readonly [title: string, cases: readonly Mistake[]])[];
}

const linesOf = (expected: Markup, predicted: Markup): Line[] => [
  ["Expected", "good", expected],
  ["Predicted", "bad", predicted],
];

function pairsOf({ kind, gold, predicted }: Alignment): Pair[] {
  if (kind !== "boundary") return [[gold[0]?.label ?? NOTHING, predicted[0]?.label ?? NOTHING]];
  return [
    ...gold.map(({ label }): Pair => [label, OTHER_EXTENT]),
    ...predicted.map(({ label }): Pair => [OTHER_EXTENT, label]),
  ];
}

function analyseEntities({ examples, predicted }: EntityAssessment): Analysis {
  const all = examples.flatMap((example, i) =>
    alignSpans(example.spans ?? [], predicted[i]).map((aligned) => ({ example, aligned })),
  );
  const kinds = groupBy(all, ({ aligned }) => aligned.kind);
  const mistakeOf = ({ example, aligned }: (typeof all)[number]): Mistake => {
    const shown = (spans: readonly Span[]): Markup => highlighted(example.text, aligned, spans);
    return {
      labels: [...new Set([...aligned.gold, ...aligned.predicted].map(({ label }) => label))],
      draw: (classes) => card(example, linesOf(shown(aligned.gold), shown(aligned.predicted)), false, classes),
    };
  };
  return {
    pairs: all.flatMap(({ aligned }) => pairsOf(aligned)),
    mistakes: MISTAKE_KINDS.map((kind) => [TITLES[kind], (kinds.get(kind) ?? []).map(mistakeOf)] as const).filter(
      ([, cases]) => cases.length > 0,
    ),
  };
}

/** A class that is right pairs with itself. Those that are wrong pair up in order, and the rest with nothing. */
function classPairs(gold: readonly string[], predicted: readonly string[]): Pair[] {
  const missed = gold.filter((label) => !predicted.includes(label));
  const spurious = predicted.filter((label) => !gold.includes(label));
  const wrong = Array.from(
    { length: Math.max(missed.length, spurious.length) },
    (_, i): Pair => [missed[i] ?? NOTHING, spurious[i] ?? NOTHING],
  );
  return [...gold.filter((label) => predicted.includes(label)).map((label): Pair => [label, label]), ...wrong];
}

function analyseClasses({ examples, predicted, verdicts }: ClassAssessment): Analysis {
  const all = examples.map((example, i) => ({
    example,
    gold: example.labels ?? [],
    given: predicted[i],
    ...verdicts[i],
  }));
  const titleOf = ({ gold, given, outOfScope }: (typeof all)[number]): string => {
    if (outOfScope) return "Out of scope, but answered";
    const missed = gold.find((label) => !given.includes(label));
    return missed === undefined ? "A class too many" : `Missed ${missed}`;
  };
  const mistakeOf = ({ example, gold, given }: (typeof all)[number]): Mistake => ({
    labels: [],
    draw: () => card(example, linesOf(classMarks(gold), classMarks(given)), true),
  });
  const wrong = all.filter(({ right }) => !right);
  return {
    pairs: all.flatMap(({ gold, given, outOfScope }): Pair[] =>
      outOfScope ? [[OUT_OF_SCOPE, given[0] ?? OUT_OF_SCOPE]] : classPairs(gold, given),
    ),
    mistakes: [...groupBy(wrong, titleOf)]
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([title, cases]) => [title, cases.map(mistakeOf)]),
  };
}

/** Of one head. */
export const analyse = (part: Assessment): Analysis =>
  part.task === "ner" ? analyseEntities(part) : analyseClasses(part);

/** The first `most` cases, taken from each label in turn, so that a rare label's are not crowded out. */
function fairShare(cases: readonly Mistake[], most: number): Mistake[] {
  const seen = new Map<string, number>();
  const turns = cases.map(({ labels }) => {
    for (const label of labels) seen.set(label, (seen.get(label) ?? 0) + 1);
    return Math.min(...labels.map((label) => seen.get(label) ?? 0), cases.length);
  });
  const kept = new Set([...cases.keys()].sort((a, b) => turns[a] - turns[b]).slice(0, most));
  return cases.filter((_, i) => kept.has(i));
}

const labelsIn = (cases: readonly Mistake[]): Map<string, number> => tally(cases.flatMap(({ labels }) => labels));
const countOf = (all: number, shown: number): string =>
  whole(all) + (shown < all ? `, of which ${whole(shown)} are shown` : "");

export function mistakeList({ mistakes }: Analysis, title: string, weakest?: string): Markup {
  if (mistakes.length === 0) return html`<h2>${title}</h2><p class="note">There are none.</p>`;
  const filters = ranked(labelsIn(mistakes.flatMap(([, cases]) => cases))).slice(0, MOST_FILTERS);
  const ids = new Map(filters.map(([label], i) => [label, `l${i}`]));
  const classesOf = (labels: Iterable<string>): string => Array.from(labels, (label) => ids.get(label)).join(" ");
  const sections = mistakes.map(([kind, cases], i) => {
    const shown = fairShare(cases, Math.ceil(MOST_SHOWN / mistakes.length));
    const [counts, shownCounts] = [labelsIn(cases), labelsIn(shown)];
    const narrowed = [...counts].map(
      ([label, count]) =>
        html`<span class="narrowed ${ids.get(label)}">${countOf(count, shownCounts.get(label) ?? 0)}</span>`,
    );
    return html`<details class="${classesOf(counts.keys())}" ${i < OPEN_SECTIONS ? "open" : ""}>
<summary>${kind} <span>${countOf(cases.length, shown.length)}</span>${narrowed}</summary>
<div class="cases" tabindex="0">${shown.map(({ labels, draw }) => draw(classesOf(labels)))}</div></details>`;
  });
  const choices = filters.map(
    ([label, count]) =>
      html`<label><input type="radio" name="label" id="${ids.get(label)}"> ${label} <span>${whole(count)}</span>${label === weakest && html` <em class="tag">weakest</em>`}</label>`,
  );
  const chooser = html`<fieldset><legend>Show the mistakes of one label</legend>
<label><input type="radio" name="label" id="all" checked> All labels</label>${choices}</fieldset>`;
  return html`<section class="mistakes"><h2>${title}</h2>${filters.length > 0 && chooser}${sections}</section>`;
}
