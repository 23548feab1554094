// The text of the comparisons. Engines remember frequent tokens, so no sentence is timed twice in one process.

import { sum } from "d3-array";
import { Random } from "../../shared/random.ts";
import { tokenize } from "../../shared/text/tokenizer.ts";
import { readData } from "../../trainer/data/read.ts";
import { ROUNDS } from "./race.ts";
import { corpus, once, options } from "./setup.ts";
import { CORPORA, type CorpusName } from "./trained.ts";

export const PAGE = 2000;

/** For the rows that start a new process for each sentence. */
export const SENTENCE = "The mayor of Lyon met officials from Siemens and the European Commission on Tuesday.";

export const conll = (part: "train.gz" | "testa" | "testb"): string => corpus(`conll2003/eng.${part}`);

/** Both sides of a comparison are credited with this count, however they cut the text. */
export const tokensIn = (texts: readonly string[]): number => sum(texts, (text) => tokenize(text).starts.length);

export const textsIn = async (path: string): Promise<string[]> =>
  (await readData([path], {}, { textsOnly: true })).examples.map(({ text }) => text);

export const chunksOf = <Item>(items: readonly Item[], size: number): Item[][] =>
  Array.from({ length: Math.floor(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));

/** Consecutive sentences for each round: a ninth of them, less what would leave a batch of 32 short. */
export const roundsOf = (texts: readonly string[]): string[][] =>
  chunksOf(texts, 32 * Math.floor(texts.length / 9 / 32)).slice(0, ROUNDS);

export interface Texts {
  readonly warm: string[];
  readonly rounds: string[][];
  readonly tokens: number;
}

/** A corpus's training set to warm up on, and its test set to be timed. */
export const textsOf = once(async (name: CorpusName): Promise<Texts> => {
  const [train, test] = await Promise.all([CORPORA[name].train, CORPORA[name].test].map(corpus).map(textsIn));
  // A file of classes may be sorted by them, which would spare the caches.
  const ordered = (texts: string[]): string[] => (name === "conll2003" ? texts : new Random(name).shuffled(texts));
  const rounds = roundsOf(ordered(test));
  return { warm: ordered(train).slice(0, options.quick ? 3000 : 14_000), rounds, tokens: tokensIn(rounds.flat()) };
});

export const news = (): Promise<Texts> => textsOf("conll2003");
