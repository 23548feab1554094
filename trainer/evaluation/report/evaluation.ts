import { html } from "hono/html";
import { counted, percent } from "../../system/terminal.ts";
import { type Assessment, partsOf } from "../scoring/evaluate.ts";
import type { ThresholdScores } from "../scoring/thresholds.ts";
import type { Evaluation } from "../statistics/findings.ts";
import type { CheckedRequirement } from "../statistics/requirements.ts";
import { comparisonSection } from "./comparison.ts";
import { CONFUSION_STYLES, confusionMatrix } from "./confusion.ts";
import { EXCERPT_STYLES } from "./excerpts.ts";
import { analyse, MISTAKE_STYLES, mistakeList } from "./mistakes.ts";
import { callout, figures, type Markup, page, tableOf } from "./page.ts";
import { bsnlpTable, labelTable, rangeOf, thresholdTable, weakestLabels } from "./scores.ts";
import { describeRequirement } from "./terminal.ts";

/** What the user called the models and the data. */
export interface Names {
  readonly model: string;
  readonly data: string;
  readonly baseline?: string;
}

const REDACTION =
  "Left visible is the share of the expected entities that redaction would not hide, under any label. " +
  "Other text hidden is the share of the other characters that it would hide.";

const COVERAGE = { ner: "predicted entities that are kept", classify: "texts that get a class" };

/** With both heads, each title says which one it is about. */
function headSections(part: Assessment, thresholds: readonly ThresholdScores[], both: boolean): Markup {
  const titled = (title: string): string =>
    both ? `${part.task === "ner" ? "Entities" : "Classes"}: ${title.toLowerCase()}` : title;
  const analysis = analyse(part);
  const weakest: string | undefined = weakestLabels(part)[0]?.[0];
  const bsnlp = bsnlpTable(part);
  return html`<h2>${titled("Scores by label")}</h2>
${tableOf(labelTable(part), new Map(weakest === undefined ? [] : [[weakest, "weakest"]]))}
${bsnlp && html`<h2>BSNLP's measures</h2>${tableOf(bsnlp)}`}
<h2>${titled("Scores by threshold")}</h2>
<p class="note">Each row keeps the answers that score at least its threshold, as <code>min_score</code> does. Coverage is the share of ${COVERAGE[part.task]}.</p>
${tableOf(thresholdTable(thresholds))}
${confusionMatrix(analysis.pairs, titled("Confusion matrix"))}
${mistakeList(analysis, titled("Mistakes"), weakest)}`;
}

/** One self-contained page: scores, a comparison, a confusion matrix, and the mistakes in their text. */
export function evaluationPage(
  evaluation: Evaluation,
  names: Names,
  requirements: readonly CheckedRequirement[] = [],
): string {
  const { examples, headlines, resampled, thresholds, comparison, warnings } = evaluation;
  const parts = partsOf(evaluation);
  const documents = resampled.unit === "document" ? ` in ${counted(resampled.count, "document")}` : "";
  const body = html`<p class="note">${names.data}: ${counted(examples.length, "text")}${documents}. Scores are in percent, and each has its 95% interval below it.</p>
${warnings.map((warning) => callout("Warning:", warning))}
${requirements.map((one) => callout(one.met ? "Requirement met:" : "Requirement failed:", describeRequirement(one), one.met))}
${figures(headlines.map((one) => [one.name, percent(one.value), rangeOf(one)]))}
${"redaction" in evaluation.scores && html`<p class="note">${REDACTION}</p>`}
${comparison && comparisonSection(comparison, names.baseline ?? "the baseline")}
${parts.map((part, head) => headSections(part, thresholds[head], parts.length > 1))}`;
  return page({
    title: `Evaluation of ${names.model}`,
    body,
    styles: CONFUSION_STYLES + EXCERPT_STYLES + MISTAKE_STYLES,
  });
}
