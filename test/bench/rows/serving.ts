// The worker as it is deployed, with the bundled models.

import { copyFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { bundledNames } from "../../../trainer/system/bundled.ts";
import { modulesOf } from "../../worker/workerd.ts";
import type { Comparison, Result } from "../comparison.ts";
import { pythonDriver } from "../driver.ts";
import { loadOn } from "../load.ts";
import { figure } from "../markdown.ts";
import { medians, ROUNDS, raceForms, type Side } from "../race.ts";
import { bundled, given, once, pythonWith, ROOT, scratch } from "../setup.ts";
import { chunksOf, news, SENTENCE } from "../texts.ts";
import { build, FREE_PLAN_MS, launch, pack } from "../workerd.ts";
import { trainedSpacy } from "./spacy.ts";

const MODELS = join(ROOT, "models");
const TAGGER = "/v1/models/ner-en";
const BODY = JSON.stringify({ text: SENTENCE });

/** With --tagger in the place of `ner-en`. */
const deployed = once(() => {
  if (given("tagger") === bundled("ner-en")) return build({ models: MODELS });
  const models = scratch();
  for (const name of bundledNames()) {
    copyFileSync(name === "ner-en" ? given("tagger") : bundled(name), join(models, `${name}.onnx`));
  }
  return build({ models });
});
const echo = once(() => build({ models: MODELS, entry: "test/bench/workers/echo.ts" }));

async function requests(): Promise<Result> {
  const { warm, rounds } = await news();
  const packed = [await deployed(), await echo()];
  await using ours = await launch(packed[0]);
  await using theirs = await launch(packed[1]);
  using ourLoad = loadOn(ours.port);
  using theirLoad = loadOn(theirs.port);
  for (const texts of chunksOf(warm, 500)) await Promise.all([ourLoad, theirLoad].map((on) => on.send(TAGGER, texts)));
  return await raceForms(
    (round) => ours.cpuOf(() => ourLoad.send(TAGGER, rounds[round])),
    { echo: (round) => theirs.cpuOf(() => theirLoad.send(TAGGER, rounds[round])) },
    rounds.flat().length,
  );
}

async function againstFastApi(): Promise<Result> {
  const { warm, rounds } = await news();
  pythonWith("fastapi");
  await using theirs = pythonDriver("spacy", "spacy_server", (await trainedSpacy()).model);
  await using ours = await launch(await deployed());
  using ourLoad = loadOn(ours.port);
  using theirLoad = loadOn((await theirs.ask<number>("listen")).value);
  for (const texts of chunksOf(warm, 500)) await ourLoad.send(TAGGER, texts);
  await theirs.ask("tokenize", warm);
  await theirLoad.send(TAGGER, warm.slice(0, 100));
  async function peer(round: number): Promise<number> {
    const used = async (): Promise<number> => (await theirs.ask<number>("used")).value;
    const before = await used();
    await theirLoad.send(TAGGER, rounds[round]);
    return (await used()) - before;
  }
  const own: Side = (round) => ours.cpuOf(() => ourLoad.send(TAGGER, rounds[round]));
  return await raceForms(own, { peer }, rounds.flat().length);
}

/** The echoing worker with the models' files beside it, which workerd copies before any code runs. */
async function echoWithFiles(): Promise<string> {
  const folder = scratch();
  for (const bundle of [dirname(await echo()), dirname(await deployed())]) {
    for (const { type, file } of modulesOf(bundle)) {
      if (type === "Data" || file === "echo.js") copyFileSync(join(bundle, file), join(folder, file));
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
  const [ours, theirs, files] = await medians([await deployed(), await echo(), await echoWithFiles()].map(firstAnswer));
  return { ours, theirs, note: `With the models' files beside it, that worker takes ${figure(files)} ms.` };
}

async function firstRequest(): Promise<Result> {
  const packed = await deployed();
  const first = (name: string, fields: object) => async (): Promise<number> => {
    await using worker = await launch(packed);
    // A new isolate is not asked while it is still starting.
    await setTimeout(20);
    return await worker.cpuOf(() => worker.post(`/v1/models/${name}`, JSON.stringify({ text: SENTENCE, ...fields })));
  };
  const names = bundledNames().filter((name) => !/^(base|lm)-/.test(name));
  const sides = [...names.map((name) => first(name, { min_score: 0.5 })), first("lm-en", {})];
  const times = await medians(sides, Math.ceil(ROUNDS / 2));
  const listed = [...names, "lm-en"].map((name, i) => `${figure(times[i])} ms for \`${name}\``).join(", ");
  const note = `That is the slowest tagger or classifier, with an option. It is ${listed}.`;
  return { ours: Math.max(...times.slice(0, -1)), theirs: FREE_PLAN_MS, note };
}

const TIME = { unit: "ms", ratio: "times" } as const;
const BUDGET = { ...TIME, against: "the free plan's limit", ratio: "share" } as const;

export const SERVING_ROWS: readonly Comparison[] = [
  {
    name: "requests",
    title: "requests of one sentence",
    against: "a Hono route that echoes",
    unit: "a second",
    ratio: "share",
    measure: requests,
  },
  {
    name: "fastapi",
    title: "the same",
    against: "spaCy behind FastAPI",
    unit: "a second",
    ratio: "times",
    measure: againstFastApi,
  },
  {
    ...TIME,
    name: "start",
    title: "process start to first answer",
    against: "a worker with only that route",
    measure: start,
  },
  { ...BUDGET, name: "first-request", title: "CPU for an isolate's first request", measure: firstRequest },
];
