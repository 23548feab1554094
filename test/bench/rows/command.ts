// `spanlet predict`, by the clock.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Comparison, Result } from "../comparison.ts";
import { CLI, runNode } from "../processes.ts";
import { medians } from "../race.ts";
import { given, options, scratch } from "../setup.ts";
import { news, SENTENCE } from "../texts.ts";

const MEGABYTES = options.quick ? 2 : 40;

async function oneLine(): Promise<Result> {
  const [ours, theirs] = await medians([
    () => runNode([CLI, "predict", "ner-en"], `${SENTENCE}\n`).wall,
    () => runNode(["-e", "0"]).wall,
  ]);
  return { ours, theirs };
}

async function largeFile(): Promise<Result> {
  const lines = `${(await news()).warm.join("\n")}\n`;
  const path = join(scratch(), "lines.txt");
  writeFileSync(path, lines.repeat(Math.ceil((MEGABYTES * 1e6) / lines.length)));
  const on = (threads: string) => () =>
    runNode([CLI, "predict", given("tagger"), path, "--threads", threads]).wall / 1000;
  const [ours, theirs] = await medians([on("2"), on("1")], 1);
  return { ours, theirs };
}

export const COMMAND_ROWS: readonly Comparison[] = [
  {
    name: "predict",
    title: "`spanlet predict` on one line",
    against: "`node -e 0`",
    unit: "ms",
    ratio: "times",
    measure: oneLine,
  },
  {
    name: "predict-threads",
    title: `the same on ${MEGABYTES} MB, two threads`,
    against: "one thread",
    unit: "s",
    ratio: "speed-up",
    measure: largeFile,
  },
];
