// Trains with no flags on each corpus, and scores the file on its test set: the first table of docs/accuracy.md.
//
//   npx tsx scripts/score-defaults.ts DATA MODELS [ROW...]
//
// A model that is already in the folder MODELS is not trained again.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { mean, range } from "d3-array";
import { percent } from "../trainer/system/terminal.ts";

/** The arguments of `train` and of `evaluate` that name the data, and how many seeds the score is the mean of. */
type Row = readonly [train: string, test: string, seeds: number];

const RUSSIAN = "bsnlp2021/bsnlp2021_train_r1 --language ru";
const CLINC = "clinc150/data_full.json.gz --sheet";

const each = (names: string, prefix: string, row: (name: string) => Row): Record<string, Row> =>
  Object.fromEntries(names.split(" ").map((name) => [`${prefix}-${name.toLowerCase()}`, row(name)]));

const ROWS: Record<string, Row> = {
  ...each("ai literature music politics science", "crossner", (domain) => [
    `crossner/${domain}/train.txt`,
    `crossner/${domain}/test.txt`,
    3,
  ]),
  ...each("BANKING77 CLINC150", "ten", (set) => [`intent-fewshot/${set}/train_10`, `intent-fewshot/${set}/test`, 3]),
  spanish: ["prepared/conll2002-es/train-1000.jsonl", "conll2002-es/esp.testb", 3],
  "snips-20": ["prepared/snips/train-20.jsonl", "snips/test", 3],
  ...each("de es fr pl", "massive", (language) => [
    `prepared/massive-${language}/train-2000.jsonl`,
    `prepared/massive-${language}/test.jsonl`,
    1,
  ]),
  ryanair: [`${RUSSIAN} --topic brexit --topic nord_stream --topic asia_bibi`, `${RUSSIAN} --topic ryanair`, 1],
  conll2003: ["conll2003/eng.train.gz --dev conll2003/eng.testa", "conll2003/eng.testb", 1],
  nerel: ["nerel/NEREL-v1.1/train --dev nerel/NEREL-v1.1/dev", "nerel/NEREL-v1.1/test", 1],
  snips: ["snips/train --dev snips/dev", "snips/test", 1],
  sst2: ["sst2/train.tsv.gz --dev sst2/dev.tsv", "sst2/test.tsv", 1],
  banking77: ["banking77/train.csv", "banking77/test.csv", 1],
  clinc150: [`${CLINC} train`, `${CLINC} test --sheet oos_test --abstain`, 1],
};

const MEASURES = ["f1", "accuracy", "exactMatch", "outOfScopeRecall"];

const [data, models, ...chosen] = process.argv.slice(2);
if (!models) throw new Error("Name the folder that holds the corpora, and one for the models.");

const spanlet = (...args: string[]): string =>
  execFileSync(process.execPath, [join(import.meta.dirname, "../bin/spanlet.js"), ...args], {
    cwd: data,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 2 ** 28,
  });

for (const [name, [train, test, seeds]] of Object.entries(ROWS)) {
  if (chosen.length > 0 && !chosen.some((start) => name.startsWith(start))) continue;
  const runs = range(1, seeds + 1).map((seed): Record<string, number> => {
    const model = resolve(models, `${name}-${seed}.onnx`);
    if (!existsSync(model))
      spanlet("train", ...train.split(" "), "--seed", `${seed}`, "--threads", "1", "--out", model);
    return JSON.parse(spanlet("evaluate", model, ...test.split(" "), "--json"));
  });
  const scores = MEASURES.filter((key) => key in runs[0]).map(
    (key) => `${key} ${percent(mean(runs, (run) => run[key]) as number)}`,
  );
  console.log(`${name}: ${scores.join(", ")}`);
}
