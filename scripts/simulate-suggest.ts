// Simulates labelling with `suggest` beside random choice, with a corpus's own labels standing in for the labeller:
//   npx tsx scripts/simulate-suggest.ts POOL TEST [SEED...]
// Both start from the same 100 random texts of POOL. Random choice takes 500, and `suggest` adds 100 a round up to 500.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mean, sum } from "d3-array";
import { readModelFile } from "../shared/file/model-file.ts";
import type { Classifier, Tagger } from "../shared/model.ts";
import { Random } from "../shared/random.ts";
import type { Example } from "../trainer/data/example.ts";
import { taskOf } from "../trainer/data/task.ts";
import { tokensOf } from "../trainer/data/tokens.ts";
import { assess } from "../trainer/evaluation/scoring/evaluate.ts";
import { exportModel } from "../trainer/export/export.ts";
import { readExamples } from "../trainer/index.ts";
import { modelOf } from "../trainer/loading/open-model.ts";
import { startsFor } from "../trainer/run/base.ts";
import { estimate, int8Parts } from "../trainer/run/estimate.ts";
import { withTrials } from "../trainer/run/folds.ts";
import { openRun } from "../trainer/run/supervise.ts";
import { settingsSchema } from "../trainer/settings/schema.ts";
import { suggest } from "../trainer/suggestion/suggest.ts";
import { percent, table, whole } from "../trainer/system/terminal.ts";

const [ROUND, LAST, POOL, CALIBRATION] = [100, 500, 5000, 100];

const [poolPath, testPath, ...seeds] = process.argv.slice(2);
const [corpus, test] = [await readExamples([poolPath]), await readExamples([testPath])];
const folder = mkdtempSync(join(tmpdir(), "spanlet-"));

/** Trains as `train` does on little data, but calibrates on a few other texts in place of cross-validation. */
async function modelFrom(train: Example[], dev: Example[], seed: number): Promise<Tagger | Classifier> {
  const settings = settingsSchema.parse({ data: [poolPath], out: join(folder, "model.onnx"), threads: 1, seed });
  const [opened, dataset] = [await openRun(settings, {}), { task: taskOf(train), train, dev }];
  const [start] = await startsFor(opened, dataset, true);
  return withTrials(opened, start, [dataset], async ([trial]) => {
    const parts = int8Parts(trial.run, trial.weights, (await estimate([trial])).calibrated);
    return (await modelOf(readModelFile(exportModel(parts)))) as Tagger | Classifier;
  });
}

interface Point {
  readonly name: string;
  readonly tokens: number;
  readonly score: number;
}

async function pointOf(method: string, model: Tagger | Classifier, labelled: readonly Example[]): Promise<Point> {
  const { task, scores } = await assess(model, test);
  const tokens = sum(labelled, (example) => tokensOf(example).starts.length);
  const point = { name: `${method}, ${labelled.length}`, tokens, score: task === "ner" ? scores.f1 : scores.accuracy };
  console.error(`${point.name} texts, ${tokens} tokens: ${percent(point.score)}`);
  return point;
}

async function simulate(seed: number): Promise<Point[]> {
  const shuffled = new Random(seed, "pool").shuffled(corpus);
  const [dev, pool] = [shuffled.slice(0, CALIBRATION), shuffled.slice(CALIBRATION, CALIBRATION + POOL)];
  const random = pool.slice(0, LAST);
  const points = [await pointOf("random", await modelFrom(random, dev, seed), random)];
  for (const labelled = pool.slice(0, ROUND); ; ) {
    const model = await modelFrom(labelled, dev, seed);
    points.push(await pointOf("suggest", model, labelled));
    if (labelled.length >= LAST) return points;
    labelled.push(...(await suggest(model, pool, { count: ROUND, labelled })).map(({ example }) => example));
  }
}

try {
  const runs: Point[][] = [];
  for (const seed of seeds.length > 0 ? seeds : [1]) runs.push(await simulate(Number(seed)));
  const meanOf = (i: number, key: "tokens" | "score"): number => mean(runs, (run) => run[i][key]) ?? 0;
  const rows = runs[0].map(({ name }, i) => [
    name,
    whole(Math.round(meanOf(i, "tokens"))),
    percent(meanOf(i, "score")),
  ]);
  console.log(table([["Texts", "Tokens", "Score"], ...rows]).join("\n"));
} finally {
  rmSync(folder, { recursive: true });
}
