// The library in Node, beside spaCy, BERT and fastText. Each has one thread, and is timed by its process's CPU.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../../../shared/random.ts";
import { readData } from "../../../trainer/data/read.ts";
import { percent } from "../../../trainer/system/terminal.ts";
import { type Comparison, RATE, type Result, withForms } from "../comparison.ts";
import { type Driver, nodeDriver, pythonDriver, sideOf, warmUp } from "../driver.ts";
import { raceForms } from "../race.ts";
import { corpus, given, pythonWith, scratch } from "../setup.ts";
import { news, textsOf, tokensIn } from "../texts.ts";
import { CORPORA, type CorpusName, trained } from "../trained.ts";
import { warmBert } from "./bert.ts";
import { warmSpacy } from "./spacy.ts";

async function againstSpacy(job: "each" | "batched"): Promise<Result> {
  const { warm, rounds, tokens } = await news();
  await using theirs = await warmSpacy();
  await using ours = nodeDriver("model", trained("conll2003"));
  await warmUp(ours, job, warm);
  const own = sideOf(ours, job, rounds);
  if (job === "each") return await raceForms(own, { each: sideOf(theirs, job, rounds) }, tokens);
  const forms = {
    "in batches of 64": sideOf(theirs, job, rounds, 64),
    "in one batch a round": sideOf(theirs, job, rounds, 1000),
  };
  return withForms(await raceForms(own, forms, tokens), "spaCy");
}

async function againstBert(): Promise<Result> {
  const { warm, rounds, tokens } = await news();
  await using theirs = await warmBert();
  await using ours = nodeDriver("model", given("tagger"));
  await warmUp(ours, "each", warm);
  const few = theirs.rounds;
  const forms = {
    "one text a call": sideOf(theirs, "each", few),
    "in batches of 4": sideOf(theirs, "batched", few, 4),
  };
  return withForms(await raceForms(sideOf(ours, "each", rounds), forms, tokens, tokensIn(few.flat())), "BERT");
}

async function againstFastText(name: CorpusName): Promise<Result> {
  pythonWith("fasttext");
  const read = async (file: string) => (await readData([corpus(file)], {})).examples;
  const [train, test] = await Promise.all([read(CORPORA[name].train), read(CORPORA[name].test)]);
  const gold = test.map(({ labels }) => String(labels));
  const { warm, rounds, tokens } = await textsOf(name);
  const file = join(scratch(), "train.txt");
  // fastText reads its file in order, and this one may be sorted by class.
  const shuffled = new Random(name).shuffled(train);
  writeFileSync(file, shuffled.map(({ text, labels }) => `__label__${labels} ${text.replace(/\s/g, " ")}\n`).join(""));

  await using theirs = pythonDriver(
    "fasttext",
    "fasttext_classifier",
    file,
    JSON.stringify(name === "sst2" ? {} : { epoch: 25, lr: 1 }),
  );
  await using ours = nodeDriver("model", trained(name));
  await Promise.all([ours, theirs].map((driver) => warmUp(driver, "classify", warm)));
  const texts = test.map(({ text }) => text);
  const [own, peer] = [ours, theirs].map((driver) => sideOf(driver, "classify", rounds));
  const rates = await raceForms(own, { peer }, tokens);

  async function accuracyOf(driver: Driver): Promise<string> {
    const { value } = await driver.ask<string[]>("classify", texts);
    return percent(value.filter((label, i) => label === gold[i]).length / gold.length, 1);
  }
  const [our, their] = await Promise.all([ours, theirs].map(accuracyOf));
  return { ...rates, note: `Accuracy on the test set is ${our}% for Spanlet, and ${their}% for fastText.` };
}

async function manyLabels(): Promise<Result> {
  const { warm, rounds, tokens } = await textsOf("snips");
  await using many = nodeDriver("model", trained("snips"));
  await using few = nodeDriver("model", given("tagger"));
  await Promise.all([many, few].map((driver) => warmUp(driver, "each", warm)));
  return await raceForms(sideOf(many, "each", rounds), { few: sideOf(few, "each", rounds) }, tokens);
}

export const LIBRARY_ROWS: readonly Comparison[] = [
  {
    ...RATE,
    name: "spacy-batched",
    title: "text to entities, batched",
    against: "spaCy's NER",
    measure: () => againstSpacy("batched"),
  },
  {
    ...RATE,
    name: "spacy-single",
    title: "the same, one text a call",
    against: "spaCy's NER",
    measure: () => againstSpacy("each"),
  },
  {
    ...RATE,
    name: "bert",
    title: "the same, one text a call",
    against: "BERT-base NER, int8",
    measure: againstBert,
  },
  {
    ...RATE,
    name: "labels",
    title: "a tagger with SNIPS's 39 labels",
    against: "`ner-en`, on the same text",
    ratio: "share",
    measure: manyLabels,
  },
  ...(["sst2", "banking77"] as const).map(
    (name): Comparison => ({
      ...RATE,
      name: `fasttext-${name}`,
      title: `the default classifier of \`${name}\`, batched`,
      against: "fastText",
      ratio: "share",
      measure: () => againstFastText(name),
    }),
  ),
];
