// Redacts texts that are one long near-match, at two sizes. Linear time makes the second take four times as long.
//
//   npx tsx scripts/pii/near-matches.ts [MODEL]

import type { Tagger } from "../../shared/model.ts";
import { selectEntities } from "../../shared/rules/select.ts";
import { openModel } from "../../trainer/loading/open-model.ts";

const UNITS = [
  "1",
  "@",
  "1 ",
  "a@b-",
  "4111 1111 1111 1112 ",
  "GB82 WEST ",
  "+1 202 555 ",
  "password=",
  "Anna Berg ",
  "case 2020-",
  "://a:",
  "\x1b[1m=",
];

const tagger = (await openModel(process.argv[2] ?? "pii-en")) as Tagger;

async function milliseconds(unit: string, length: number): Promise<number> {
  const text = unit.repeat(length / unit.length);
  const started = process.cpuUsage();
  await selectEntities(tagger, [text], { redact: true, placeholders: "numbered" });
  const { user, system } = process.cpuUsage(started);
  return Math.round((user + system) / 1000);
}

for (const unit of UNITS) {
  const [quarter, whole] = [await milliseconds(unit, 250_000), await milliseconds(unit, 1_000_000)];
  console.log(`${JSON.stringify(unit)}: 250 kB ${quarter} ms of CPU, 1 MB ${whole} ms`);
}
