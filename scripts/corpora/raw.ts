// The text that teachers label.

import { gunzipSync } from "node:zlib";
import { sum } from "d3-array";
import { Random } from "../../shared/random.ts";
import type { Example } from "../../trainer/data/example.ts";
import { readLines } from "../../trainer/data/lines.ts";
import { sentencesOf } from "../../trainer/distillation/texts.ts";
import { readWhole } from "../../trainer/system/files.ts";
import { raw, write } from "./files.ts";
import { ENGLISH_WIKIPEDIA, GUM, NEREL, RUSSIAN_PROSE } from "./sources.ts";

/**
 * A teacher is slow, so it gets the sentences that show the most new names for their length: at least `density` for
 * each word, where a name that was seen N times counts for 1 / (N + 1).
 */
export function richInNames(texts: readonly Example[], density: number): Example[] {
  const seen = new Map<string, number>();
  const sentences = texts.flatMap(sentencesOf);
  return new Random("sentences").shuffled(sentences).filter(({ text }) => {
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
export async function framedNames(count: number): Promise<Example[]> {
  const seen = new Set<string>();
  const names: string[] = [];
  for await (const lines of readLines("vectors/en.vec.gz")) {
    for (const [word] of lines.map((line) => line.split(" ", 1))) {
      if (/^\p{Lu}\p{L}+$/u.test(word) && !seen.has(word.toLowerCase())) names.push(word);
      seen.add(word.toLowerCase());
    }
  }
  const origin = { file: "en.vec.gz", line: 1 };
  return names.slice(0, count).map((name, i) => ({ text: FRAMES[i % FRAMES.length].replace("_", name), origin }));
}

export async function rawEnglish(): Promise<void> {
  const articles = await raw(ENGLISH_WIKIPEDIA);
  const wikipedia = richInNames(articles, 0.06);
  const taken = new Set(wikipedia.map(({ text }) => text));
  const newsy = articles.flatMap(sentencesOf).filter(({ text }) => NEWSY.test(text) && !taken.has(text));
  await write("raw-en", {
    wikipedia,
    names: await framedNames(36_000),
    newsy: richInNames(newsy, 0.035),
    gum: richInNames(await raw(GUM), 0.02),
  });
}

export async function russianWikipedia(): Promise<Example[]> {
  const { data } = JSON.parse(gunzipSync(await readWhole("squad-xquad/xquad.ru.json.gz")).toString());
  const paragraphs: { context: string }[] = data.flatMap(({ paragraphs }: { paragraphs: unknown }) => paragraphs);
  return paragraphs.map(({ context }) => ({ text: context, origin: { file: "xquad", line: 1 } }));
}

export async function rawRussian(): Promise<void> {
  await write("raw-ru", {
    wikinews: richInNames(await raw(NEREL), 0.001),
    wikipedia: await russianWikipedia(),
    prose: richInNames(await raw(RUSSIAN_PROSE), 0.08).filter(({ text }) => /\p{Ll} \p{Lu}/u.test(text)),
  });
}
