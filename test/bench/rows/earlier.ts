// This version beside 0.1.0. Both run as their built packages do.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Random } from "../../../shared/random.ts";
import { type Comparison, RATE, type Result } from "../comparison.ts";
import { nodeDriver, sideOf, warmUp } from "../driver.ts";
import { CLI, REPORT_USAGE, runNode, tethered } from "../processes.ts";
import { medians, ROUNDS, raceForms } from "../race.ts";
import { bundled, given, ROOT, scratch } from "../setup.ts";
import { news, SENTENCE, type Texts, textsOf } from "../texts.ts";
import { earlierBundled, earlierCli, trained, trainedByEarlier, trainingArguments } from "../trained.ts";

async function libraries(job: "each" | "batched", theirFile: string, ourFile: string, texts: Texts): Promise<Result> {
  await using theirs = nodeDriver("package", given("earlier"), theirFile);
  await using ours = nodeDriver("package", ROOT, ourFile);
  await Promise.all([ours, theirs].map((driver) => warmUp(driver, job, texts.warm)));
  return await raceForms(sideOf(ours, job, texts.rounds), { earlier: sideOf(theirs, job, texts.rounds) }, texts.tokens);
}

/** Each prompt is continued by 50 tokens. */
async function prompts(): Promise<Texts> {
  const { warm, rounds } = await news();
  return { warm: warm.slice(0, 100), rounds: rounds.map((texts) => texts.slice(0, 20)), tokens: 50 * 20 * ROUNDS };
}

async function start(): Promise<Result> {
  const sides = [CLI, earlierCli()].map((cli) => () => runNode([cli, "predict", "ner-en"], `${SENTENCE}\n`).wall);
  const [ours, theirs] = await medians(sides);
  return { ours, theirs };
}

/** The seconds of CPU that the same `spanlet train` takes in each version. The two run at once, on a thread each. */
async function training(args: readonly string[]): Promise<Result> {
  const [ours, theirs] = await Promise.all(
    [CLI, earlierCli()].map(async (cli) => {
      const flags = ["--backend", "wasm", "--threads", "1", "--out", join(scratch(), "model.onnx")];
      const child = spawn(process.execPath, [...REPORT_USAGE, cli, ...args, ...flags], {
        stdio: Array(4).fill("pipe"),
      });
      const ended = once(tethered(child), "close");
      const [, log, report] = await Promise.all([1, 2, 3].map((at) => text(child.stdio[at] as NodeJS.ReadableStream)));
      if ((await ended)[0] !== 0) throw new Error(`${cli} failed: ${log}`);
      const { userCPUTime, systemCPUTime }: NodeJS.ResourceUsage = JSON.parse(report);
      return (userCPUTime + systemCPUTime) / 1e6;
    }),
  );
  return { ours, theirs };
}

/** 9,000 tokens of news, in which one word of each five is an entity with one of 500 labels. */
async function manyLabels(): Promise<string[]> {
  const words = (await news()).warm.join(" ").split(" ");
  const random = new Random("labels");
  const sentence = (number: number): string =>
    Array.from({ length: 15 }, (_, i) => {
      const tag = i % 5 === 2 ? `B-L${(3 * number + (i - 2) / 5) % 500}` : "O";
      return `${words[random.below(words.length)]} ${tag}\n`;
    }).join("");
  const [train, dev] = [600, 20].map((count) => {
    const path = join(scratch(), "data.conll");
    writeFileSync(path, Array.from({ length: count }, (_, number) => sentence(number)).join("\n"));
    return path;
  });
  return ["train", train, "--dev", dev, "--epochs", "1", "--max-drop", "100"];
}

const LIBRARY = { ...RATE, against: "0.1.0" } as const;
const TRAINING = { against: "0.1.0", unit: "s", ratio: "speed-up" } as const;

export const EARLIER_ROWS: readonly Comparison[] = [
  {
    ...LIBRARY,
    name: "earlier-ner",
    title: "`ner-en`, one text a call",
    measure: async () => libraries("each", earlierBundled("ner-en"), given("tagger"), await news()),
  },
  {
    ...LIBRARY,
    name: "earlier-tagger",
    title: "the default tagger of `conll2003`, one text a call",
    measure: async () => libraries("each", earlierBundled("ner-en"), trained("conll2003"), await news()),
  },
  ...(["banking77", "sst2"] as const).map(
    (name): Comparison => ({
      ...LIBRARY,
      name: `earlier-${name}`,
      title: `the default classifier of \`${name}\`, batched`,
      measure: async () => libraries("batched", trainedByEarlier(name), trained(name), await textsOf(name)),
    }),
  ),
  {
    ...LIBRARY,
    name: "earlier-sentiment",
    title: "`sentiment-en`, batched",
    measure: async () =>
      libraries("batched", earlierBundled("sentiment-en"), given("classifier"), await textsOf("sst2")),
  },
  {
    ...LIBRARY,
    name: "earlier-generation",
    title: "`lm-en`, writing 50 tokens",
    measure: async () => libraries("each", earlierBundled("lm-en"), bundled("lm-en"), await prompts()),
  },
  { ...TRAINING, unit: "ms", name: "earlier-start", title: "`spanlet predict` on one line", measure: start },
  {
    ...TRAINING,
    name: "earlier-training",
    title: "default training on `conll2003`",
    measure: () => training(trainingArguments("conll2003")),
  },
  {
    ...TRAINING,
    name: "earlier-labels",
    title: "one epoch with 500 labels",
    measure: async () => training(await manyLabels()),
  },
  {
    ...TRAINING,
    name: "earlier-crf",
    title: "the same, with `--head crf`",
    measure: async () => training([...(await manyLabels()), "--head", "crf"]),
  },
];
