// Splits of the corpora that come with none, or with one that leaks.

import { group } from "d3-array";
import { Random } from "../../shared/random.ts";
import type { Example } from "../../trainer/data/example.ts";
import { readLines } from "../../trainer/data/lines.ts";
import { splitExamples } from "../../trainer/data/split.ts";
import { read, write } from "./files.ts";

export async function japanese(): Promise<void> {
  const [train, dev, test] = splitExamples(await read(["ja-wikipedia-ner/ner.json"]), [0.8, 0.1, 0.1], 1).sides;
  await write("ja-wikipedia-ner", { train, dev, test });
}

/** Each id is a tweet and five paraphrases of it, so only a split by id is honest. */
export async function twitter(): Promise<void> {
  const rows = await read(["twitter-entity-sentiment/twitter_training.csv"], { group: "1", mapLabel: ["Irrelevant="] });
  const withId = (keep: (id: number) => boolean): Example[] => rows.filter(({ group }) => keep(Number(group)));
  await write("twitter-by-id", {
    train: withId((id) => id % 5 > 0 && id % 10 !== 1),
    dev: withId((id) => id % 10 === 1),
    test: withId((id) => id % 5 === 0),
  });
  const shuffled = new Random("rows").shuffled(rows);
  const share = (from: number, to: number): Example[] => shuffled.slice(from * rows.length, to * rows.length);
  await write("twitter-by-row", { train: share(0, 0.6), dev: share(0.6, 0.8), test: share(0.8, 1) });
}

const drawn = (examples: readonly Example[], count: number, seed: string): Example[] =>
  new Random(seed).shuffled(examples).slice(0, count);

/** As little labelled data as users tend to have. */
export async function spanish(): Promise<void> {
  await write("conll2002-es", { "train-1000": drawn(await read(["conll2002-es/esp.train"]), 1000, "spanish") });
}

/** Twenty requests for each intent. */
export async function snips(): Promise<void> {
  const intents = group(await read(["snips/train"]), ({ labels = [] }) => labels[0]);
  await write("snips", { "train-20": [...intents].flatMap(([intent, own]) => drawn(own, 20, intent)) });
}

/** The translations are workbooks of slots. The English file has each request's intent and part. */
export async function massive(): Promise<void> {
  const english = new Map<string, { intent: string; partition: string }>();
  for await (const lines of readLines("massive/en-US.jsonl.gz")) {
    for (const row of lines.filter(Boolean).map((line) => JSON.parse(line))) english.set(row.id, row);
  }
  for (const language of ["de", "es", "fr", "pl"]) {
    const requests = await read([`massive/en-${language}-${language.toUpperCase()}.xlsx`], { group: "id" });
    const part = (name: string): Example[] =>
      requests.flatMap(({ group: id, ...request }) => {
        const original = english.get(id as string);
        return original?.partition === name ? { ...request, labels: [original.intent] } : [];
      });
    await write(`massive-${language}`, {
      "train-2000": drawn(part("train"), 2000, "massive"),
      dev: part("dev"),
      test: part("test"),
    });
  }
}
