import { scoreTables } from "../evaluation/report/scores.ts";
import { exportModel } from "../export/export.ts";
import { modelOf } from "../loading/open-model.ts";
import type { Weights } from "../model/weights.ts";
import { whole } from "../system/terminal.ts";
import { type Estimate, int8Parts, measure } from "./estimate.ts";
import { formatScore, mainScoreOf, type Scores } from "./history.ts";
import { intervalOf } from "./interval.ts";
import type { FinalReport } from "./monitor/curves.ts";
import { isOutline } from "./outline.ts";
import type { Prepared } from "./prepare.ts";

const sideBySide = (heading: string[], first: Scores, second: Scores): string[][] => [
  heading,
  ...Object.keys(first).map((name) => [name, formatScore(name, first[name]), formatScore(name, second[name])]),
];

/** How the scores moved from those of the `--from` model, if it had the same task: for each of its labels, if any. */
async function changeTables({ design, context }: Prepared, { examples, int8: after }: Estimate): Promise<string[][][]> {
  const { earlier, kinds } = design;
  if (earlier?.manifest.heads[0].kind !== kinds[0] || isOutline(earlier)) return [];
  const model = await modelOf(earlier, context?.rows);
  const before = await measure(model, examples);
  if (model.task === "lm") return [sideBySide(["Dev", "before", "after"], before.scores, after.scores)];
  const [old, fresh] = [before, after].map(
    ({ assessment }) => new Map(Object.entries(assessment?.scores.labels ?? {})),
  );
  const rows = model.labels.map((label) => {
    const support = fresh.get(label)?.support ?? 0;
    const [from, to] = [old, fresh].map((labels) => labels.get(label)?.f1 ?? 0);
    const cells = [from, to, to - from].map((score) => (support > 0 ? formatScore("f1", score) : "-"));
    return [label, ...cells, whole(support)];
  });
  return [[["Old label", "F1 before", "F1 after", "Change", "Support"], ...rows]];
}

export interface Finished extends Estimate {
  readonly weights: Weights;
  readonly bytes: Uint8Array;
  readonly report: FinalReport;
}

/** Exports a run's weights, with the calibration and the scores that held-out data gave. */
export async function finish(run: Prepared, weights: Weights, estimate: Estimate): Promise<Finished> {
  const { float, calibrated } = estimate;
  const { scores: int8, assessment } = estimate.int8;
  const bytes = exportModel(int8Parts(run, weights, calibrated), int8);
  const main = mainScoreOf(int8);
  const crossValidated = assessment && run.design.dataset.dev.length === 0;
  const source = crossValidated ? "Cross-validated" : "Dev";
  const interval = crossValidated && intervalOf(assessment).map((score) => formatScore(main, score));
  const report: FinalReport = {
    headlines: [
      [`${source} ${main === "f1" ? "F1" : main}, int8`, formatScore(main, int8[main])],
      ["In float", formatScore(main, float[main])],
      ["File", `${(bytes.length / 1e6).toFixed(2)} MB`],
    ],
    tables: [
      ...(assessment ? scoreTables(assessment) : []),
      ...(await changeTables(run, estimate)),
      sideBySide([source, "float", "int8"], float, int8),
      ...(interval
        ? [
            [
              ["95% interval", "from", "to"],
              [main, ...interval],
            ],
          ]
        : []),
    ],
  };
  return { ...estimate, weights, bytes, report };
}
