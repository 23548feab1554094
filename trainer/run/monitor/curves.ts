import { html } from "hono/html";
import { figures, page, tableOf } from "../../evaluation/report/page.ts";
import type { Schedule } from "../../settings/defaults.ts";
import { counted, whole } from "../../system/terminal.ts";
import { bestEpoch, type EpochRecord, formatScore, type History, mainScoreOf, type StepRecord } from "../history.ts";
import type { Outcome } from "../loop.ts";
import { CHART_STYLES, chart, type Point } from "./chart.ts";

export interface FinalReport {
  readonly headlines: readonly (readonly [string, string])[];
  /** Each with its heading row. */
  readonly tables: readonly (readonly string[])[][];
  /** Set if another network than this run's was written. */
  readonly replaced?: boolean;
}

/** How a run ended, and the schedule that it had. */
export type Ending = Pick<Outcome, "ending" | "step"> & Pick<Schedule, "epochs" | "patience">;

function whyItEnded({ ending, step, epochs, patience }: Ending, history: History): string {
  return {
    finished: `Training ended after its full schedule of ${counted(epochs, "epoch")}.`,
    stalled: `Training stopped early, after epoch ${history.epochs.length} of ${epochs}, since the dev score had not improved in ${counted(patience, "epoch")}.`,
    interrupted: `Training was interrupted after step ${whole(step)}. Run the same command with --resume to go on.`,
    diverged: `Training failed at step ${whole(step)}, when the loss became NaN or infinite. Try a lower --learning-rate.`,
  }[ending];
}

function whatWasKept({ epoch, scores }: EpochRecord, { replaced }: FinalReport): string {
  if (replaced)
    return "The file holds a classifier without an encoder, which scored as well. These curves are of the one with.";
  return mainScoreOf(scores) in scores
    ? `The file holds epoch ${epoch}, which scored best on dev data.`
    : "The file holds the last epoch. No data was held out, so the scores come from cross-validation.";
}

/** A page of a run's curves and, once there is one, its final report. */
export function curvesPage(title: string, history: History, ending?: Ending, report?: FinalReport): string {
  const { steps, epochs } = history;
  const first = epochs[0]?.scores ?? {};
  const names = [mainScoreOf(first), ...("exactMatch" in first ? ["accuracy"] : [])].filter((name) => name in first);
  const best = bestEpoch(history);
  const text = `${report && !report.replaced ? "kept" : "best"}: epoch ${best?.epoch}`;
  const marked = names.length > 0 || report ? best : undefined;
  const byEpoch = (name: string): Point[] =>
    epochs.map(({ epoch, scores }) => [epoch, Number(formatScore(name, scores[name]))]);
  const byStep = (key: keyof StepRecord): Point[] => steps.map((record) => [record.step, record[key]]);
  const body = html`<p class="note">${ending ? whyItEnded(ending, history) : "Training has not finished."} ${report && best && whatWasKept(best, report)}</p>
${report && figures(report.headlines)}
<div class="charts">
${names.map((name) => chart(`Dev ${name === "f1" ? "F1" : name} by epoch`, byEpoch(name), marked && { x: marked.epoch, text }))}
${chart("Loss by step", byStep("loss"), marked && { x: marked.step, text })}
${chart("Learning rate by step", byStep("learningRate"))}
${chart("Tokens a second by step", byStep("tokensPerSecond"))}
</div>
${report && report.tables.length > 0 && html`<h2>Scores on held-out data</h2>${report.tables.map((rows) => tableOf(rows))}`}`;
  return page({ title, body, styles: CHART_STYLES });
}
