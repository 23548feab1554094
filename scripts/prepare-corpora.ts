// Writes the splits and mixtures that some recipes need into FOLDER/prepared. docs/accuracy.md lists the corpora.
//
//   npx tsx scripts/prepare-corpora.ts FOLDER [STEP...]

import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { sum } from "d3-array";
import { Random } from "../shared/random.ts";
import type { Example } from "../trainer/data/example.ts";
import { readLines } from "../trainer/data/lines.ts";
import type { DataOptions } from "../trainer/data/options.ts";
import { readData, type Selection } from "../trainer/data/read.ts";
import { splitExamples } from "../trainer/data/split.ts";
import { jsonLines } from "../trainer/data/write.ts";
import { sentencesOf } from "../trainer/distill/texts.ts";
import { readWhole, writeWhole } from "../trainer/files.ts";

const [folder, ...steps] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder that holds the corpora.");

async function read(paths: string, options: DataOptions = {}, selection?: Selection): Promise<Example[]> {
  return (
    await readData(
      paths.split(" ").map((path) => join(folder, path)),
      options,
      selection,
    )
  ).examples;
}

const raw = (paths: string): Promise<Example[]> => read(paths, {}, { textsOnly: true });

async function write(name: string, parts: Record<string, readonly Example[]>): Promise<void> {
  for (const [part, examples] of Object.entries(parts)) {
    await writeWhole(join(folder, "prepared", name, `${part}.jsonl`), [...jsonLines(examples, true)].join(""));
    console.log(`${name}/${part}: ${examples.length} texts`);
  }
}

async function japanese(): Promise<void> {
  const [train, dev, test] = splitExamples(await read("ja-wikipedia-ner/ner.json*"), [0.8, 0.1, 0.1], 1).sides;
  await write("ja-wikipedia-ner", { train, dev, test });
}

/** Each id is a tweet and five paraphrases of it, so only a split by id is honest. */
async function twitter(): Promise<void> {
  const rows = await read("twitter-entity-sentiment/twitter_training.csv*", { group: "1", mapLabel: ["Irrelevant="] });
  const withId = (keep: (id: number) => boolean): Example[] => rows.filter(({ group }) => keep(Number(group)));
  await write("twitter-by-id", {
    train: withId((id) => id % 5 > 0 && id % 10 !== 1),
    dev: withId((id) => id % 10 === 1),
    test: withId((id) => id % 5 === 0),
  });
  const shuffled = Array.from(new Random("rows").permutation(rows.length), (row) => rows[row]);
  const share = (from: number, to: number): Example[] => shuffled.slice(from * rows.length, to * rows.length);
  await write("twitter-by-row", { train: share(0, 0.6), dev: share(0.6, 0.8), test: share(0.8, 1) });
}

/** GoEmotions' comments whose emotions all have one sentiment, and that not "ambiguous". */
async function sentiment(): Promise<void> {
  const plain = async (part: string): Promise<Example[]> =>
    (await read(`goemotions/group/${part}.tsv*`, { labelNames: ["ambiguous,negative,neutral,positive"] })).filter(
      ({ labels = [] }) => labels.length === 1 && labels[0] !== "ambiguous",
    );
  await write("sentiment-en", { train: await plain("train"), dev: await plain("dev"), test: await plain("test") });
}

const ENTITY_TYPES = {
  PER: "PER person politician scientist researcher writer musicalartist",
  LOC: "LOC location country",
  ORG: "ORG corporation group organisation politicalparty university band",
};

/** The corpora disagree on whether an @handle is an entity, and on whether its @ is. Here neither is. */
const withoutHandles = (example: Example): Example => ({
  ...example,
  spans: example.spans?.filter(({ start }) => !example.text.slice(Math.max(0, start - 2), start + 1).includes("@")),
});

async function entities(): Promise<void> {
  const renames = Object.entries(ENTITY_TYPES).flatMap(([label, names]) =>
    names.split(" ").map((name) => `${name}=${label}`),
  );
  const mapped = async (paths: string): Promise<Example[]> =>
    (await read(paths, { mapLabel: [...renames, "*="] })).map(withoutHandles);
  const [wikigold, heldOut] = splitExamples(await mapped("wikigold"), [0.85, 0.15], 1).sides;
  // A multilingual encoder carries what it learns from English Wikipedia over to Russian.
  await write("ner-ru", { english: [...wikigold, ...(await mapped("crossner/*/train.txt"))] });
  await write("ner-en", {
    train: [
      ...(await mapped(
        "uner-en-ewt/*train* wnut17/*train* broad-twitter/[abegh].conll crossner/*/train.txt crossner/*/dev.txt",
      )),
      ...wikigold,
    ],
    dev: [...(await mapped("uner-en-ewt/*dev* wnut17/*dev*")), ...heldOut],
    "uner.test": await mapped("uner-en-ewt/*test*"),
    "wnut.test": await mapped("wnut17/*test*"),
    "broad-twitter.test": await mapped("broad-twitter/f.conll"),
    "crossner.test": await mapped("crossner/*/test.txt"),
  });
}

/**
 * A teacher is slow, so it gets the sentences that show the most new names for their length: at least `density` for
 * each word, where a name that was seen N times counts for 1 / (N + 1).
 */
function richInNames(texts: readonly Example[], density: number): Example[] {
  const seen = new Map<string, number>();
  const sentences = texts.flatMap(sentencesOf);
  return Array.from(new Random("sentences").permutation(sentences.length), (i) => sentences[i]).filter(({ text }) => {
    const { length } = text.split(" ");
    const names = text.match(/(?<=[ («"])\p{Lu}\p{L}+/gu) ?? [];
    if (length > 40 || sum(names, (name) => 1 / (1 + (seen.get(name) ?? 0))) < density * Math.max(12, length))
      return false;
    for (const name of names) seen.set(name, (seen.get(name) ?? 0) + 1);
    return true;
  });
}

/** Encyclopaedias say little of what fills the news, so sentences on sport and business get a second chance. */
const NEWSY =
  /\b(league|clubs?|match|cup|coach|footballer|soccer|striker|team|playoffs?|signed (for|with)|play(s|ed) for|shares|acquired|merger)\b/i;

/** Frames that suit any kind of name, so that the teacher answers from what it knows of the name itself. */
const FRAMES = [
  "_",
  "_ won",
  "_ said no.",
  "news about _",
  "with _ now",
  "_ is back",
  "We like _.",
  "from _",
  "for _ and",
  "against _",
];

/** The vectors' commonest words that mostly have a capital: the names that text in general is full of. */
async function framedNames(count: number): Promise<Example[]> {
  const seen = new Set<string>();
  const names: string[] = [];
  for await (const lines of readLines(join(folder, "vectors/en.vec.gz"))) {
    for (const [word] of lines.map((line) => line.split(" ", 1))) {
      if (/^\p{Lu}\p{L}+$/u.test(word) && !seen.has(word.toLowerCase())) names.push(word);
      seen.add(word.toLowerCase());
    }
  }
  const origin = { file: "en.vec.gz", line: 1 };
  return names.slice(0, count).map((name, i) => ({ text: FRAMES[i % FRAMES.length].replace("_", name), origin }));
}

async function rawEnglish(): Promise<void> {
  const articles = await raw("enwiki-2015");
  const wikipedia = richInNames(articles, 0.06);
  const taken = new Set(wikipedia.map(({ text }) => text));
  const newsy = articles.flatMap(sentencesOf).filter(({ text }) => NEWSY.test(text) && !taken.has(text));
  await write("raw-en", {
    wikipedia,
    names: await framedNames(36_000),
    newsy: richInNames(newsy, 0.035),
    gum: richInNames(await raw("gum/dep"), 0.02),
  });
}

/** factRuEval also marks common nouns, such as "the studio". */
const namesOnly = (example: Example): Example => ({
  ...example,
  spans: example.spans?.filter(({ start, end }) => /\p{Lu}/u.test(example.text.slice(start, end))),
});

async function russian(): Promise<void> {
  const mapLabel = ["Person=PER", "Location=LOC", "LocOrg=LOC", "Org=ORG", "*="];
  const facts = await read("factrueval2016/devset factrueval2016/testset", { mapLabel });
  const [train, dev] = splitExamples(facts.map(namesOnly), [0.88, 0.12], 1).sides;
  const bsnlp = (part: string): Promise<Example[]> => read(`bsnlp2021/${part}`, { language: ["ru"] });
  await write("ner-ru", {
    train,
    dev,
    "bsnlp.dev": await bsnlp("bsnlp2021_train_r1"),
    "bsnlp.test": await bsnlp("bsnlp2021_test"),
  });
  const { data } = JSON.parse(gunzipSync(await readWhole(join(folder, "squad-xquad/xquad.ru.json.gz"))).toString());
  const paragraphs: { context: string }[] = data.flatMap(({ paragraphs }: { paragraphs: unknown }) => paragraphs);
  await write("raw-ru", {
    wikinews: richInNames(await raw("nerel/NEREL-v1.1/train nerel/NEREL-v1.1/dev nerel/NEREL-v1.1/test"), 0.001),
    wikipedia: paragraphs.map(({ context }) => ({ text: context, origin: { file: "xquad", line: 1 } })),
    prose: richInNames(await raw("ruslit/RusLit/**/*.txt"), 0.08).filter(({ text }) => /\p{Ll} \p{Lu}/u.test(text)),
  });
}

const STEPS = { japanese, twitter, sentiment, entities, rawEnglish, russian };
for (const [name, prepare] of Object.entries(STEPS)) if (steps.length === 0 || steps.includes(name)) await prepare();
