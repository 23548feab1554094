// The labelled data of the bundled models.

import type { Example } from "../../trainer/data/example.ts";
import { splitExamples } from "../../trainer/data/split.ts";
import { read, write } from "./files.ts";
import { renamed } from "./renamed.ts";
import { broadTwitter, crossner, ewt, RESTAURANTS, WIKIGOLD, WNUT } from "./sources.ts";

/** GoEmotions' comments whose emotions all have one sentiment, and that not "ambiguous". */
export async function sentiment(): Promise<void> {
  const plain = async (part: string): Promise<Example[]> =>
    (await read([`goemotions/group/${part}.tsv`], { labelNames: ["ambiguous,negative,neutral,positive"] })).filter(
      ({ labels = [] }) => labels.length === 1 && labels[0] !== "ambiguous",
    );
  await write("sentiment-en", { train: await plain("train"), dev: await plain("dev"), test: await plain("test") });
}

const ENTITY_TYPES = {
  PER: "PER person first_name last_name politician scientist researcher writer musicalartist",
  LOC: "LOC location country",
  ORG: "ORG corporation group organisation politicalparty university band",
};

/** The corpora disagree on whether an @handle is an entity, and on whether its @ is. Here neither is. */
const withoutHandles = (example: Example): Example => ({
  ...example,
  spans: example.spans?.filter(({ start }) => !example.text.slice(Math.max(0, start - 2), start + 1).includes("@")),
});

export async function entities(): Promise<void> {
  const renames = Object.entries(ENTITY_TYPES).flatMap(([label, names]) =>
    names.split(" ").map((name) => `${name}=${label}`),
  );
  const mapped = async (paths: readonly string[]): Promise<Example[]> =>
    (await read(paths, { mapLabel: [...renames, "*="] })).map(withoutHandles);
  const [wikigold, heldOut] = splitExamples(await mapped([WIKIGOLD]), [0.85, 0.15], 1).sides;
  const informal = await mapped([ewt("train"), WNUT.train, ...broadTwitter("abegh")]);
  await write("ner-en", {
    train: [
      ...informal,
      ...renamed([...informal, ...(await mapped([RESTAURANTS]))]),
      ...(await mapped([...crossner("train"), ...crossner("dev")])),
      ...wikigold,
    ],
    dev: [...(await mapped([ewt("dev"), WNUT.dev])), ...heldOut],
    "uner.test": await mapped([ewt("test")]),
    "wnut.test": await mapped([WNUT.test]),
    "broad-twitter.test": await mapped(broadTwitter("f")),
    "crossner.test": await mapped(crossner("test")),
  });
}

/** factRuEval also marks common nouns, such as "the studio". */
const namesOnly = (example: Example): Example => ({
  ...example,
  spans: example.spans?.filter(({ start, end }) => /\p{Lu}/u.test(example.text.slice(start, end))),
});

export async function russian(): Promise<void> {
  const mapLabel = ["Person=PER", "Location=LOC", "LocOrg=LOC", "Org=ORG", "*="];
  const facts = await read(["factrueval2016/devset", "factrueval2016/testset"], { mapLabel });
  const [train, dev] = splitExamples(facts.map(namesOnly), [0.88, 0.12], 1).sides;
  const bsnlp = (part: string): Promise<Example[]> => read([`bsnlp2021/${part}`], { language: ["ru"] });
  await write("ner-ru", {
    train,
    dev,
    "bsnlp.dev": await bsnlp("bsnlp2021_train_r1"),
    "bsnlp.test": await bsnlp("bsnlp2021_test"),
  });
}
