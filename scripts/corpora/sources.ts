// What the bundled models take from each corpus. The upstream folders also hold text that may not be shipped, so
// every domain, genre and author is named here, and anything else in those folders is never read.

import type { Part } from "../../trainer/data/sources.ts";

/** Upstream, a sixth folder holds CoNLL-2003, which is for research only. */
const CROSSNER_DOMAINS = ["ai", "literature", "music", "politics", "science"];

/** The genres whose texts are CC BY or CC BY-SA. Others, such as fiction and how-to guides, are non-commercial. */
const GUM_GENRES = ["academic", "bio", "court", "interview", "news", "voyage"];

/** Their works are in the public domain. */
const RUSSIAN_AUTHORS = ["Chekhov", "Gorky", "Lermontov", "Pushkin", "Turgenev"];

export const crossner = (part: Part): string[] => CROSSNER_DOMAINS.map((domain) => `crossner/${domain}/${part}.txt`);

export const ewt = (part: Part): string => `uner-en-ewt/en_ewt-ud-${part}.iob2`;

/** Each letter is a section. */
export const broadTwitter = (sections: string): string[] => [...sections].map((one) => `broad-twitter/${one}.conll`);

export const WNUT = {
  train: "wnut17/wnut17train.conll",
  dev: "wnut17/emerging.dev.conll",
  test: "wnut17/emerging.test.annotated",
};

export const WIKIGOLD = "wikigold/wikigold.conll.txt";

export const GUM = GUM_GENRES.map((genre) => `gum/dep/GUM_${genre}_*.conllu`);

/** Every tenth file of the extract's first 400. */
export const ENGLISH_WIKIPEDIA = [..."ABCD"].flatMap((folder) =>
  Array.from({ length: 10 }, (_, tens) => `enwiki-2015/A${folder}/wiki_${tens}5`),
);

export const NEREL = ["train", "dev", "test"].map((part) => `nerel/NEREL-v1.1/${part}`);

export const RUSSIAN_PROSE = RUSSIAN_AUTHORS.map((author) => `ruslit/RusLit/prose/${author}/*.txt`);

/** The documents of GUM's dev and test parts. */
export const GUM_HELD_OUT = [
  "academic_discrimination",
  "academic_eegimaa",
  "academic_exposure",
  "academic_librarians",
  "bio_byron",
  "bio_dvorak",
  "bio_emperor",
  "bio_jespersen",
  "court_insanity",
  "court_loan",
  "court_mitigation",
  "court_negligence",
  "interview_cyclone",
  "interview_gaming",
  "interview_hill",
  "interview_libertarian",
  "news_homeopathic",
  "news_iodine",
  "news_nasa",
  "news_sensitive",
  "voyage_athens",
  "voyage_coron",
  "voyage_oakland",
  "voyage_vavau",
];

export const englishText = (name: string): string => `raw-text/en/${name}.txt`;

export const GOEMOTIONS = "goemotions/train.tsv";

export const MULTICONER = ["multiconer2-en/en-train90.conll", "multiconer2-en/en-train10.conll"];

export const RESTAURANTS = "restaurants8k/train_0.json";

/** The English sets that models are measured on, and that may share sentences with a base's text. Those are removed. */
export const MEASURING = [
  ...(["train", "dev", "test"] as const).flatMap(crossner),
  ...["snips", "atis", "intent-fewshot/BANKING77/test", "banking77/train.csv", "sst2/stsa.*"],
  ...["intent-fewshot/CLINC150", "massive/en-US.jsonl", "wikineural/en"],
  ...[ewt("dev"), ewt("test"), WNUT.dev, WNUT.test, "goemotions/dev.tsv", "goemotions/test.tsv"],
];

export const CLINC = "clinc150/data_full.json";

/** The same in other languages. Wikipedia's sentences are in many corpora. */
export const MEASURING_OTHERS = ["conll2002-es/esp.*", "wikineural/*/*.conllu.gz"];
