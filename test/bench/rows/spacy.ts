// spaCy's default NER, trained once on CoNLL-2003 and kept.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { greatest } from "d3-array";
import { spansToTags } from "../../../shared/text/schemes.ts";
import { readData } from "../../../trainer/data/read.ts";
import { tokensOf, toTokenSpans } from "../../../trainer/data/tokens.ts";
import { type Driver, PEER_ENV, peerScript, pythonDriver } from "../driver.ts";
import { options, pythonWith } from "../setup.ts";
import { conll, news } from "../texts.ts";

interface Evaluation {
  /** Of CPU, since the process began. */
  readonly seconds: number;
  readonly f1: number;
}

async function train(folder: string): Promise<void> {
  const python = pythonWith("spacy");
  const parts = Object.entries({ train: conll("train.gz"), dev: conll("testa") });
  mkdirSync(folder, { recursive: true });
  for (const [part, path] of parts) {
    const sentences = (await readData([path], {})).examples.map((example) => {
      const { tokens = [], spans = [] } = example;
      return { tokens, tags: spansToTags(toTokenSpans(spans, tokensOf(example)), tokens.length, "iob2") };
    });
    writeFileSync(join(folder, `${part}.json`), JSON.stringify(sentences));
  }
  console.error(`Training spaCy, once. It takes about 10 minutes, and logs to ${folder}/log.jsonl.`);
  const { status } = spawnSync(python, [peerScript("spacy_train"), folder], { env: PEER_ENV, stdio: [0, 2, 2] });
  if (status !== 0) throw new Error("spaCy's training failed.");
}

export async function trainedSpacy(): Promise<{ model: string; best: Evaluation }> {
  const folder = join(options.cache, "spacy-conll2003");
  if (!existsSync(folder)) {
    await train(`${folder}.part`);
    renameSync(`${folder}.part`, folder);
  }
  const lines = readFileSync(join(folder, "log.jsonl"), "utf8").trim().split("\n");
  const log = lines.map((line): Evaluation => JSON.parse(line));
  const best = greatest(log, ({ f1 }) => f1) as Evaluation;
  return { model: join(folder, "model-best"), best };
}

/** A process that is ready to be timed. spaCy compiles nothing as it runs, but its tokenizer remembers words. */
export async function warmSpacy(): Promise<Driver> {
  const { warm } = await news();
  pythonWith("spacy");
  const driver = pythonDriver("spacy", "spacy_ner", (await trainedSpacy()).model);
  await driver.ask("tokenize", warm);
  await driver.ask("each", warm.slice(0, 100));
  return driver;
}
