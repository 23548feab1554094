// Each language's tagger, running text and labelled examples.

import { sentenceEnds } from "../../../shared/text/sentences.ts";
import { tokenize } from "../../../shared/text/tokenizer.ts";
import type { Example } from "../../../trainer/data/example.ts";
import { readData } from "../../../trainer/data/read.ts";
import { corpus, once } from "../setup.ts";

export const LANGUAGES = {
  en: {
    tagger: "tagger",
    text: ["enwiki-2015/AA/wiki_05.gz", "enwiki-2015/AA/wiki_15.gz"],
    labelled: "conll2003/eng.train.gz",
    space: " ",
  },
  ru: {
    tagger: "russian",
    text: ["nerel/NEREL-v1.1/train"],
    labelled: "wikineural/ru/val.conllu.gz",
    space: " ",
  },
  ja: {
    tagger: "japanese",
    text: ["ja-wikipedia-ner/ner.json.gz", "ud-japanese-gsd-ne/train.bio.gz"],
    labelled: "ja-wikipedia-ner/ner.json.gz",
    space: "",
  },
} as const;

export type Language = keyof typeof LANGUAGES;

function sentencesIn(text: string): string[] {
  const tokens = tokenize(text);
  const ends = sentenceEnds(text, tokens);
  return ends.map((end, i) => text.slice(tokens.starts[ends[i - 1] ?? 0], tokens.ends[end - 1]));
}

/** In their order, and with no line breaks, since the command takes a text a line. */
export const sentencesOf = once(async (language: Language): Promise<string[]> => {
  const { text: sources, space } = LANGUAGES[language];
  const { examples } = await readData(sources.map(corpus), {}, { textsOnly: true });
  return examples.flatMap(({ text, tokens }) => sentencesIn(tokens?.join(space) ?? text.replace(/\s+/g, " ")));
});

export const examplesOf = once(
  async (language: Language): Promise<Example[]> =>
    (await readData([corpus(LANGUAGES[language].labelled)], {})).examples,
);
