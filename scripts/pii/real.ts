// Text that people wrote: some with its names labelled by them, and some that has no personal data.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { groups } from "d3-array";
import { globSync } from "tinyglobby";
import type { Tagger } from "../../shared/model.ts";
import { recognisers } from "../../shared/recognisers/index.ts";
import { unionOf } from "../../shared/redaction/redact.ts";
import type { Span } from "../../shared/text/schemes.ts";
import type { Example } from "../../trainer/data/example.ts";
import { openModel } from "../../trainer/loading/open-model.ts";
import { packageRoot } from "../../trainer/system/package-root.ts";
import { raw, read } from "../corpora/files.ts";
import {
  broadTwitter,
  englishText,
  ewt,
  GOEMOTIONS,
  MULTICONER,
  RESTAURANTS,
  WIKIGOLD,
  WNUT,
} from "../corpora/sources.ts";
import { capitalised } from "./grammar.ts";
import { type Labelled, marked, unmarked } from "./marked.ts";
import { FAKER_NAMES } from "./people.ts";

const PEOPLE = "PER person first_name last_name Artist Athlete Cleric OtherPER Politician Scientist SportsManager";

/** The corpora's labels for what has a name and is no person. */
const THINGS = {
  organisations: "ORG corporation PrivateCorp PublicCorp CarManufacturer AerospaceManufacturer",
  places: "LOC location HumanSettlement",
  products: "product Software OtherPROD Vehicle Drink",
  ailments: "Disease",
};

const WIKIPEDIA = "prepared/raw-en/wikipedia.jsonl";

const SURE = 0.8;

const STREET =
  /\b\d+[A-Z]? (?:(?:[A-Z][a-z]*\.?|\d+(?:st|nd|rd|th)) ){1,4}(?:Street|Avenue|Road|Boulevard|Drive|Way|Lane|Court|Place|Parkway|Real|St|Ave|Rd|Blvd)\b(?: (?:North|South|East|West)\w*)?(?:,? (?:# ?|Suite )\d+\w?)?/g;
const HANDLE = /(?<=(?<!\w)@ ?)\w{3,}/g;
/** What may be personal and has no label, which would teach the model to leave such things alone. */
const UNLABELLED =
  /\d{3}[-. ]\d{4}|\d{5}|\w@|\b(?:Suite|Box|Street|Avenue|[Pp]assword|[Bb]orn)\b|\bu\/\w|\[[A-Z]+\]|\d{4} ?– ?\w+ \w+,? \d{4}/;

const matches = (text: string, pattern: RegExp, label: string): Span[] =>
  Array.from(text.matchAll(pattern), ({ 0: { length }, index }) => ({ start: index, end: index + length, label }));

/** Adds what patterns can label, and joins a first name to its last name. It drops a text that may have more. */
function completed({ text, spans }: Labelled): Labelled[] {
  const found = [...spans, ...matches(text, HANDLE, "USERNAME"), ...matches(text, STREET, "ADDRESS")];
  recognisers.recognisers.email(text, (start, end) => found.push({ start, end, label: "EMAIL" }));
  recognisers.recognisers.phone(text, (start, end) => found.push({ start, end, label: "PHONE" }));
  const all = unionOf(found);
  const rest = all.reduceRight((left, { start, end }) => left.slice(0, start) + left.slice(end), text);
  return UNLABELLED.test(rest.replace(/https?:\S+/g, "")) ? [] : [{ text, spans: all }];
}

/** A corpus's tokens, spaced as they were typed. */
const detokenised = (text: string): string =>
  text
    .replace(/ (?=[.,;:!?%)\]]+(?: |$)|(?:n['’]t|['’](?:s|d|m|re|ve|ll))\b)|(?<=(?:^| )[([$#@]) /gi, "")
    .replace(/(?<=\w) ([-/]) (?=\w)/g, "$1")
    .replace(/" ([^"]*) "/g, '"$1"');

function typed({ text, tokens, spans = [] }: Example): Labelled[] {
  const people = spans.filter(({ start }) => !text.slice(Math.max(0, start - 2), start + 1).includes("@"));
  const whole = marked({ text, spans: people }).replace(/\ue0ff \ue000/g, " ");
  return completed(unmarked(tokens ? detokenised(whole) : whole));
}

export interface RealText extends Record<keyof typeof THINGS, string[]> {
  /** The sentences of each web page and e-mail. */
  readonly web: Labelled[][];
  readonly tweets: Labelled[];
  readonly encyclopaedia: Labelled[];
  readonly lowerCase: Labelled[];
  readonly bookings: Labelled[];
  /** Reddit comments, which have `[NAME]` where they named someone. */
  readonly comments: string[];
  /** Turns of dialogues, with labels from patterns alone. */
  readonly turns: Labelled[];
  /** Sentences with the names that ner-en is sure of. */
  readonly news: Labelled[];
  readonly wikipedia: Labelled[];
  /** Sentences with no name in them. */
  readonly plain: string[];
  /** Runs of lines from Spanlet's own source. */
  readonly code: string[];
}

const namesSomeone = (text: string): boolean =>
  (text.match(/\b[A-Z][a-z]+/g) ?? []).some((word) => FAKER_NAMES.has(word));

/** The texts that ner-en has no doubts about, with its entities. */
async function modelLabelled(texts: readonly string[]): Promise<Labelled[]> {
  const tagger = (await openModel("ner-en")) as Tagger;
  return (await tagger.predictMany(texts, { uncertainTokens: true })).flatMap(
    ({ entities, uncertainTokens = [] }, i) => {
      const isSure =
        entities.every(({ score }) => score >= SURE) && uncertainTokens.every(({ score }) => score <= 1 - SURE);
      return isSure ? { text: texts[i], spans: entities } : [];
    },
  );
}

const withPeopleOnly = ({ text, spans }: Labelled): Labelled[] =>
  completed({ text, spans: spans.filter(({ label }) => label === "PER") });

function mentionsOf(examples: readonly Pick<Example, "text" | "spans">[], labels: string): string[] {
  const wanted = new Set(labels.split(" "));
  const mentions = examples.flatMap(({ text, spans = [] }) =>
    spans.flatMap(({ start, end, label }) => (wanted.has(label) ? detokenised(text.slice(start, end)) : [])),
  );
  return [...new Set(mentions.map((one) => (/\p{Lu}/u.test(one) ? one : one.split(" ").map(capitalised).join(" "))))];
}

/** Without these, the model takes any rare word with a capital for a person. None has a word of a person's name. */
function thingsIn(examples: readonly Pick<Example, "text" | "spans">[]): Pick<RealText, keyof typeof THINGS> {
  const names = new Set([...FAKER_NAMES, ...mentionsOf(examples, PEOPLE).flatMap((name) => name.split(" "))]);
  const isImpersonal = (thing: string): boolean =>
    /^\p{L}[\p{L}\d&' -]{2,30}$/u.test(thing) && !thing.split(/[ '-]/).some((word) => names.has(word));
  const lists = Object.entries(THINGS).map(([kind, labels]) => [
    kind,
    mentionsOf(examples, labels).filter(isImpersonal),
  ]);
  return Object.fromEntries(lists);
}

/** The corpus's labellers passed over some names in greetings and signatures. */
const lacksLabel = ({ text, spans }: Labelled): boolean => spans.length === 0 && text.length < 40 && namesSomeone(text);

function sourceCode(): string[] {
  const files = globSync("{trainer,cli,edge}/**/*.{ts,css}", {
    cwd: packageRoot(),
    ignore: ["**/*.test.ts", "**/build/**"],
  });
  return files
    .sort()
    .flatMap((file) => readFileSync(join(packageRoot(), file), "utf8").match(/(?:.+\n){1,5}/g) ?? [])
    .filter((lines) => !namesSomeone(lines) && !UNLABELLED.test(lines));
}

export async function realText(): Promise<RealText> {
  const mapLabel = [...PEOPLE.split(" ").map((name) => `${name}=PER`), "*="];
  const labelled = (paths: readonly string[]): Promise<Example[]> => read(paths, { mapLabel });
  const sentences = async (paths: readonly string[]): Promise<Labelled[]> => (await labelled(paths)).flatMap(typed);
  const lines = async (paths: readonly string[]): Promise<string[]> => (await raw(paths)).map(({ text }) => text);
  const aboutPeople =
    /\b(?:Dr|M\.?D|DDS|direct(?:ed|or)|starr|act(?:or|ress|ed)|song|album|artist|transfer|send|pay|request|contact|movie|film|therapist|dentist|doctor|concert|event|located|address is)/i;
  const turns = (await lines([englishText("sgd-dialogues")])).flatMap((text) => completed({ text, spans: [] }));
  const prose = await lines(["casino-chat", "commonvoice", "onestop-news", "ntrex", "flores"].map(englishText));
  const split = prose.flatMap((line) => line.split(/(?<=[.!?]) (?=[A-Z])/));
  const words = new Set(split.flatMap((sentence) => sentence.match(/(?<= )[a-z]+/g) ?? []));
  const isPlain = (sentence: string): boolean =>
    sentence.includes(" ") &&
    !/(?!^)\p{Lu}\p{L}/u.test(sentence) &&
    (words.has(/\w*/.exec(sentence.toLowerCase())?.[0] ?? "") || sentence.startsWith("I ")) &&
    !namesSomeone(sentence);
  const wikipedia = await modelLabelled(await lines([WIKIPEDIA]));
  const news = await modelLabelled(split.filter((sentence) => sentence.length > 50 && / \p{Lu}\p{L}/u.test(sentence)));
  const gold = await Promise.all([[ewt("train")], [WNUT.train], [WIKIGOLD], MULTICONER].map((paths) => read(paths)));
  return {
    ...thingsIn([...gold.flat(), ...wikipedia]),
    web: groups(await labelled([ewt("train")]), ({ document }) => document).map(([, page]) =>
      page.flatMap(typed).filter((one) => !lacksLabel(one)),
    ),
    tweets: await sentences([WNUT.train, ...broadTwitter("abegh")]),
    encyclopaedia: await sentences([WIKIGOLD]),
    lowerCase: await sentences(MULTICONER),
    bookings: await sentences([RESTAURANTS]),
    comments: (await lines([GOEMOTIONS])).filter(
      (text) => !UNLABELLED.test(text.replaceAll("[NAME]", "")) && !namesSomeone(text),
    ),
    turns: turns.filter(({ text, spans }) => !namesSomeone(text) && (spans.length > 0 || !aboutPeople.test(text))),
    news: news.flatMap(withPeopleOnly),
    wikipedia: wikipedia.flatMap(withPeopleOnly),
    plain: split.filter((sentence) => isPlain(sentence) && !UNLABELLED.test(sentence)),
    code: sourceCode(),
  };
}
