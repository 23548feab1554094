// Splits of the corpora that come with none, or with one that leaks.

import { Random } from "../../shared/random.ts";
import type { Example } from "../../trainer/data/example.ts";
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

/** As little labelled data as users tend to have. */
export async function spanish(): Promise<void> {
  const sentences = await read(["conll2002-es/esp.train"]);
  const drawn = new Random("spanish").shuffled(sentences).slice(0, 1000);
  await write("conll2002-es", { "train-1000": drawn });
}
