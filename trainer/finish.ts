import { readModelFile } from "../shared/file/model-file.ts";
import { createModel } from "../shared/load.ts";
import { exportModel, withWeights } from "./export/export.ts";
import type { FinalReport } from "./monitor/curves.ts";
import type { Weights } from "./network/parameters.ts";
import { modelOf } from "./open-model.ts";
import type { Prepared } from "./prepare.ts";
import { scoreTables } from "./report/scores.ts";
import { whole } from "./report/terminal.ts";
import { type Assessment, assess } from "./scoring/evaluate.ts";
import { formatScore, mainScoreOf, type Scores } from "./training/history.ts";
import type { Team } from "./training/team.ts";

/** An assessment's overall figures. */
export const scoresOf = ({ scores }: Assessment): Scores =>
  Object.fromEntries(Object.entries(scores).filter(([name, value]) => typeof value === "number" && name !== "tokens"));

export interface Finished {
  readonly bytes: Uint8Array;
  readonly float: Scores;
  readonly int8: Scores;
  readonly report: FinalReport;
}

/** Each label's F1 before and after going on from a model with the same task. */
async function movement({ earlier, dev }: Prepared, after: Assessment): Promise<string[][][]> {
  if (earlier?.manifest.head.task !== after.task) return [];
  const before = await assess(await modelOf(earlier), dev);
  const { head } = earlier.manifest;
  if (head.task === "lm" || !("labels" in before.scores && "labels" in after.scores)) {
    const name = mainScoreOf(scoresOf(after));
    return [
      [
        ["", "Before", "After"],
        [name, ...[before, after].map((one) => formatScore(name, scoresOf(one)[name]))],
      ],
    ];
  }
  const [old, fresh] = [before.scores, after.scores].map(({ labels }) => new Map(Object.entries(labels)));
  const rows = head.labels.map((label) => {
    const support = fresh.get(label)?.support ?? 0;
    if (support === 0) return [label, "-", "-", "-", "0"];
    const [from, to] = [old, fresh].map((labels) => labels.get(label)?.f1 ?? 0);
    return [
      label,
      formatScore("f1", from),
      formatScore("f1", to),
      `${to >= from ? "+" : ""}${formatScore("f1", to - from)}`,
      whole(support),
    ];
  });
  return [[["Old label", "F1 before", "F1 after", "Change", "Support"], ...rows]];
}

/** Calibrates and exports the best weights, and scores both them and the file on dev data. */
export async function finish(run: Prepared, team: Team, best: Weights): Promise<Finished> {
  const { task, dev } = run;
  await team.write("weights", best);
  const head = (await task.calibrate?.(withWeights(run.blueprint, best, "float"), team, dev)) ?? task.head;
  const blueprint = { ...run.blueprint, manifest: { ...run.blueprint.manifest, head } };
  const float = scoresOf(await assess(createModel(withWeights(blueprint, best, "float"), team), dev));

  const parts = withWeights(blueprint, best, "int8");
  const served = await assess(await modelOf(readModelFile(exportModel(parts))), dev);
  const int8 = scoresOf(served);
  const bytes = exportModel(parts, int8);

  const main = mainScoreOf(int8);
  const sideBySide = Object.keys(int8).map((name) => [
    name,
    formatScore(name, float[name]),
    formatScore(name, int8[name]),
  ]);
  const report: FinalReport = {
    headlines: [
      [`Dev ${main === "f1" ? "F1" : main}, int8`, formatScore(main, int8[main])],
      ["In float", formatScore(main, float[main])],
      ["File", `${(bytes.length / 1e6).toFixed(2)} MB`],
    ],
    tables: [...scoreTables(served), ...(await movement(run, served)), [["Dev", "float", "int8"], ...sideBySide]],
  };
  return { bytes, float, int8, report };
}
