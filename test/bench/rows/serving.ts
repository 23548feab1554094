// The worker as it is deployed, with the bundled models, and the command's own start.

import { copyFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { mean, median } from "d3-array";
import { modulesOf } from "../../worker/workerd.ts";
import type { Comparison, Result } from "../comparison.ts";
import { loadOn } from "../load.ts";
import { figure } from "../markdown.ts";
import { CLI, runNode } from "../processes.ts";
import { ROUNDS, race, raceForms, type Side } from "../race.ts";
import { once, ROOT, scratch } from "../setup.ts";
import { chunksOf, news, pagesOf, SENTENCE } from "../texts.ts";
import { build, launch, pack } from "../workerd.ts";

const FREE_PLAN_MS = 10;
const MODELS = join(ROOT, "models");
const TAGGER = "/v1/models/ner-en";
const BODY = JSON.stringify({ text: SENTENCE });

const deployed = once(() => build({ models: MODELS }));
const empty = once(() => build({ models: MODELS, entry: "test/bench/workers/empty.ts" }));

/** For work that is the same in each round, and short. */
const medians = async (sides: readonly Side[], rounds = 2 * ROUNDS + 1): Promise<number[]> =>
  (await race(sides, rounds)).map((times) => median(times) as number);

async function requests(): Promise<Result> {
  const { warm, rounds } = await news();
  const packed = [await deployed(), await empty()];
  await using ours = await launch(packed[0]);
  await using theirs = await launch(packed[1]);
  using ourLoad = loadOn(ours.port);
  using theirLoad = loadOn(theirs.port);
  for (const texts of chunksOf(warm, 500)) await Promise.all([ourLoad, theirLoad].map((on) => on.send(TAGGER, texts)));
  return await raceForms(
    (round) => ours.cpuOf(() => ourLoad.send(TAGGER, rounds[round])),
    { empty: (round) => theirs.cpuOf(() => theirLoad.send(TAGGER, rounds[round])) },
    rounds.flat().length,
  );
}

/** The empty worker with the models' files beside it, which workerd copies before any code runs. */
async function emptyWithFiles(): Promise<string> {
  const folder = scratch();
  for (const bundle of [dirname(await empty()), dirname(await deployed())]) {
    for (const { type, file } of modulesOf(bundle)) {
      if (type === "Data" || file === "empty.js") copyFileSync(join(bundle, file), join(folder, file));
    }
  }
  return pack(folder);
}

async function start(): Promise<Result> {
  const firstAnswer = (packed: string) => async (): Promise<number> => {
    const began = performance.now();
    await using worker = await launch(packed);
    await worker.post(TAGGER, BODY);
    return performance.now() - began;
  };
  const [ours, theirs, files] = await medians(
    [await deployed(), await empty(), await emptyWithFiles()].map(firstAnswer),
  );
  return { ours, theirs, note: `An empty worker that only holds the models' files takes ${figure(files)} ms.` };
}

async function page(): Promise<Result> {
  const { warm, rounds } = await news();
  const [others, pages] = [warm.slice(0, 3000), rounds.flat()].map((texts) => pagesOf(texts.join(" ")));
  await using worker = await launch(await deployed());
  const times: number[] = [];
  for (const text of [...others, ...pages]) {
    times.push(await worker.cpuOf(() => worker.post(TAGGER, JSON.stringify({ text }))));
  }
  const timed = times.slice(others.length);
  const note = `The slowest of ${timed.length} pages takes ${figure(Math.max(...timed))} ms.`;
  return { ours: mean(timed) as number, theirs: FREE_PLAN_MS, note };
}

async function firstRequest(): Promise<Result> {
  const packed = await deployed();
  const first = (path: string, body: string) => async (): Promise<number> => {
    await using worker = await launch(packed);
    // A new isolate is not asked while it is still starting.
    await setTimeout(20);
    return await worker.cpuOf(() => worker.post(path, body));
  };
  const others = readdirSync(MODELS).flatMap((file) => /^(?!ner-en\.).*(?=\.onnx$)/.exec(file) ?? []);
  const cases = [
    ["with an option, which builds the schema", first(TAGGER, JSON.stringify({ text: SENTENCE, min_score: 0.5 }))],
    ...others.map((name) => [`for \`${name}\``, first(`/v1/models/${name}`, BODY)] as const),
  ] as const;
  const [ours, ...rest] = await medians([first(TAGGER, BODY), ...cases.map(([, side]) => side)], ROUNDS);
  const listed = cases.map(([what], i) => `${figure(rest[i])} ms ${what}`).join("; ");
  return { ours, theirs: FREE_PLAN_MS, note: `That is for \`ner-en\`, which start-up opens. It is ${listed}.` };
}

async function predict(): Promise<Result> {
  const [ours, theirs] = await medians([
    () => runNode([CLI, "predict", "ner-en"], `${SENTENCE}\n`).wall,
    () => runNode(["-e", "0"]).wall,
  ]);
  return { ours, theirs };
}

const TIME = { unit: "ms", ratio: "times", cost: true } as const;
const BUDGET = { ...TIME, against: "the free plan's limit", ratio: "share", must: 1, aim: 0.25 } as const;

export const SERVING_ROWS: readonly Comparison[] = [
  {
    name: "requests",
    title: "requests of one sentence",
    against: "an empty Hono route",
    unit: "a second",
    ratio: "share",
    must: 0.4,
    aim: 0.65,
    measure: requests,
  },
  {
    ...TIME,
    name: "start",
    title: "process start to first answer",
    against: "that empty worker",
    must: 2.5,
    aim: 1.3,
    measure: start,
  },
  { ...BUDGET, name: "page", title: "CPU for 2,000 characters, warm", measure: page },
  { ...BUDGET, name: "first-request", title: "CPU for an isolate's first request", measure: firstRequest },
  {
    ...TIME,
    name: "predict",
    title: "`spanlet predict` on one line",
    against: "`node -e 0`",
    must: 4,
    aim: 2,
    measure: predict,
  },
];
