// What a tagger's classes and inner layers cost: npx tsx test/bench/drivers/heads.ts MODEL DATA [OTHER]
// It races the file against a copy that has only its outermost tags, or against another model, such as one of another
// --size. It gives one text a call, and compares CPU time.

import { median } from "d3-array";
import { readModelFile } from "../../../shared/file/model-file.ts";
import type { FileModel } from "../../../shared/model.ts";
import { readData } from "../../../trainer/data/read.ts";
import { exportModel } from "../../../trainer/export/export.ts";
import { modelOf, openModelFile } from "../../../trainer/loading/open-model.ts";

const [WARM_UP, ROUNDS] = [5, 15];

const [path, data, other] = process.argv.slice(2);
const file = await openModelFile(path);
const { manifest, tensors } = file;
const alone = readModelFile(exportModel({ manifest: { ...manifest, heads: manifest.heads.slice(0, 1) }, tensors }));
const models = await Promise.all([file, other ? await openModelFile(other) : alone].map((one) => modelOf(one)));
const texts = (await readData([data], {})).examples.map(({ text }) => text);

async function cpuTime(model: FileModel): Promise<number> {
  const began = process.cpuUsage();
  for (const text of texts) await model.predict(text);
  const { user, system } = process.cpuUsage(began);
  return user + system;
}

const ratios: number[] = [];
for (let round = 0; round < WARM_UP + ROUNDS; round++) {
  const times: number[] = [];
  for (const side of round % 2 ? [1, 0] : [0, 1]) times[side] = await cpuTime(models[side]);
  if (round >= WARM_UP) ratios.push(times[0] / times[1]);
}
const kinds = manifest.heads.map(({ kind }) => kind).join(" + ");
console.log(`${kinds}: ${median(ratios)?.toFixed(2)} times the time of ${other ?? "the tags alone"}`);
