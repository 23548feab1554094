// The tables of docs/speed.md, as Markdown: npm run bench -- --help

import { availableParallelism, cpus } from "node:os";
import { group } from "d3-array";
import { ratioTable } from "./comparison.ts";
import { FEATURE_ROWS, featureTable, growsTooFast, MOST_GROWTH } from "./features/table.ts";
import { COMMAND_ROWS } from "./rows/command.ts";
import { EARLIER_ROWS } from "./rows/earlier.ts";
import { LIBRARY_ROWS } from "./rows/library.ts";
import { NETWORK_ROWS } from "./rows/network.ts";
import { SERVING_ROWS } from "./rows/serving.ts";
import { TRAINING_ROWS } from "./rows/training.ts";
import { command, Missing, options } from "./setup.ts";
import { TAGGER_ROWS } from "./taggers.ts";

interface Row {
  readonly name: string;
  measure(): Promise<unknown>;
}

const RATIO_ROWS = [
  ...EARLIER_ROWS,
  ...LIBRARY_ROWS,
  ...NETWORK_ROWS,
  ...SERVING_ROWS,
  ...COMMAND_ROWS,
  ...TRAINING_ROWS,
];
const names = [...TAGGER_ROWS, ...RATIO_ROWS, ...FEATURE_ROWS].map(({ name }) => name);

/** `ner/ja` chooses the rows whose names have both parts. */
function matches(name: string, choice: string): boolean {
  const parts = name.startsWith("features/") ? name.split("/") : ["ratios", name];
  return choice.split("/").every((part) => parts.includes(part));
}

for (const choice of command.args) {
  if (names.some((name) => matches(name, choice))) continue;
  command.error(`error: no row is named "${choice}". Add --list to see their names.`, { exitCode: 2 });
}
if (process.platform !== "linux")
  command.error("error: the benchmark reads /proc, so it needs Linux.", { exitCode: 2 });

const isChosen = (name: string): boolean =>
  command.args.length === 0 || command.args.some((choice) => matches(name, choice));

const omitted: { name: string; reason: string }[] = [];

/** A row that fails does not cost the others. */
async function measureAll<R extends Row>(rows: readonly R[]): Promise<[R, Awaited<ReturnType<R["measure"]>>][]> {
  const measured: [R, never][] = [];
  for (const row of rows.filter(({ name }) => isChosen(name))) {
    const began = performance.now();
    try {
      measured.push([row, (await row.measure()) as never]);
      console.error(`${row.name}: ${((performance.now() - began) / 1000).toFixed(1)} s`);
    } catch (error) {
      const reason = error instanceof Missing ? `Skipped, since it ${error.message}` : "**Failed**";
      omitted.push({ name: row.name, reason });
      if (error instanceof Missing) continue;
      console.error(`${row.name}:`, error);
      process.exitCode = 1;
    }
  }
  return measured;
}

const listed = (rows: readonly { name: string }[]): string =>
  rows.length > 8
    ? `${listed(rows.slice(0, 7))} and ${rows.length - 7} more`
    : rows.map(({ name }) => `\`${name}\``).join(", ");

async function report(): Promise<string> {
  const taggers = await measureAll(TAGGER_ROWS);
  const ratios = await measureAll(RATIO_ROWS);
  const features = await measureAll(FEATURE_ROWS);
  const steep = features.filter(([, timing]) => growsTooFast(timing)).map(([row]) => row);
  if (steep.length > 0) process.exitCode = 1;
  const machine = `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`;
  return [
    `${machine}.${options.quick ? " A quick run: its figures are rough." : ""}`,
    ...taggers.map(([, table]) => table),
    ratios.length > 0 && ratioTable(ratios).trimEnd(),
    features.length > 0 && featureTable(features),
    steep.length > 0 && `Ten times the input cost over ${MOST_GROWTH} times as much in ${listed(steep)}.`,
    ...Array.from(
      group(omitted, ({ reason }) => reason),
      ([reason, rows]) => `${reason}: ${listed(rows)}.`,
    ),
  ]
    .filter(Boolean)
    .join("\n\n");
}

console.log(options.list ? names.filter(isChosen).join("\n") : await report());
