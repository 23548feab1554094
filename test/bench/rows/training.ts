import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { sum } from "d3-array";
import { percent } from "../../../trainer/system/terminal.ts";
import { type Comparison, type Result, withForms } from "../comparison.ts";
import { nodeDriver, pythonDriver } from "../driver.ts";
import { CLI, end, processTime, tethered } from "../processes.ts";
import { ROUNDS, raceForms, type Side } from "../race.ts";
import { pythonWith, scratch } from "../setup.ts";
import { conll } from "../texts.ts";
import { trainedSpacy } from "./spacy.ts";

const STEPS = 4;

/** A batch's lengths, words, feature bags and tags. */
type Batch = number[][];

async function againstTorch(threads: number): Promise<Result> {
  pythonWith("torchcrf");
  await using ours = nodeDriver("steps", conll("train.gz"), conll("testa"), String(threads));
  await using theirs = pythonDriver("torchcrf", "torch_tagger", JSON.stringify((await ours.ask("sizes")).value));
  // Threads that wait for each other spin, so two are timed by the clock.
  const clock = threads === 1 ? "cpu" : "wall";
  const draw = async (count: number): Promise<Batch[]> => (await ours.ask<Batch[]>("draw", count)).value;
  await theirs.ask("load", (await draw(3 * STEPS)).slice(0, 2));
  await Promise.all([ours.ask("train"), theirs.ask("train", true).then(() => theirs.ask("train", false))]);

  const batches = await draw(ROUNDS * STEPS);
  const peer =
    (packed: boolean): Side =>
    async (round) => {
      await theirs.ask("load", batches.slice(round * STEPS, (round + 1) * STEPS));
      return (await theirs.ask("train", packed))[clock];
    };
  const own: Side = async () => (await ours.ask("train", STEPS))[clock];
  const tokens = sum(batches, ([, words]) => words.length);
  return withForms(await raceForms(own, { packed: peer(true), padded: peer(false) }, tokens), "PyTorch");
}

/** `spanlet train`, from the start of the process until an epoch scores as well as spaCy's best. */
async function againstSpacyTrain(): Promise<Result> {
  const data = [conll("train.gz"), "--dev", conll("testa")];
  const { best } = await trainedSpacy();
  const args = [CLI, "train", ...data, "--backend", "wasm", "--threads", "1", "--out", join(scratch(), "model.onnx")];
  const child = tethered(spawn(process.execPath, args, { stdio: ["ignore", "ignore", "pipe"] }));
  try {
    for await (const line of createInterface({ input: child.stderr })) {
      const [, epoch, f1] = /^epoch +(\d+).* dev f1 ([\d.]+)/.exec(line) ?? [];
      if (!(Number(f1) >= 100 * best.f1)) continue;
      const note = `spaCy's best dev F1 is ${percent(best.f1)}. Spanlet has ${f1} after epoch ${epoch}.`;
      return { ours: processTime(child) / 1000, theirs: best.seconds, note };
    }
  } finally {
    await end(child);
  }
  throw new Error(`Training ended below spaCy's dev F1 of ${percent(best.f1)}.`);
}

const TORCH = { against: "PyTorch with pytorch-crf", unit: "tokens/s", ratio: "times" } as const;
const SPACY = { against: "`spacy train`", unit: "s", ratio: "speed-up" } as const;

export const TRAINING_ROWS: readonly Comparison[] = [
  { ...TORCH, name: "torch-1", title: "training a BiLSTM-CRF, one thread", measure: () => againstTorch(1) },
  { ...TORCH, name: "torch-2", title: "the same, two threads", measure: () => againstTorch(2) },
  {
    ...SPACY,
    name: "spacy-train",
    title: "training until spaCy's best dev F1",
    measure: againstSpacyTrain,
  },
];
