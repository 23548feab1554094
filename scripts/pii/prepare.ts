// Writes pii-en's training data into FOLDER/prepared/pii-en: real text, and text that is generated from the model-written
// grammar in this folder. It reads the sentences of Wikipedia that scripts/prepare-corpora.ts has chosen.
//
//   npx tsx scripts/pii/prepare.ts FOLDER [SCALE]

import { fileURLToPath } from "node:url";
import { readText } from "../../shared/text/read.ts";
import type { Example } from "../../trainer/data/example.ts";
import { write } from "../corpora/files.ts";
import { between, chance, pick, shuffled, times } from "./chance.ts";
import { code, Grammar } from "./grammar.ts";
import { type Labelled, marked, unmarked } from "./marked.ts";
import { planted, roughened } from "./noise.ts";
import { fake, misspelt, mistyped, nameWriters } from "./people.ts";
import { type RealText, realText } from "./real.ts";
import { recordWriters } from "./records.ts";

/** How many texts of each kind there are at a scale of 1. */
const COUNTS = {
  generated: 112_000,
  tweets: 13_000,
  encyclopaedia: 2000,
  wikipedia: 16_000,
  news: 9000,
  lowerCase: 6000,
  bookings: 5000,
  comments: 14_000,
  turns: 9000,
};
/** How often the web text is used. The first two copies keep their names, and every other one is cut into sentences. */
const WEB_COPIES = 5;
/** One text in so many is held out, to choose the epoch on. */
const HELD_OUT = 40;

function grammarOver(real: RealText): Grammar {
  const grammar = new Grammar(fileURLToPath(new URL("grammar", import.meta.url)), fake);
  const people = [real.lowerCase, real.encyclopaedia, real.wikipedia, real.tweets, real.bookings].flat();
  const names = people.flatMap(({ text, spans }) =>
    spans.flatMap(({ start, end, label }) => (label === "PER" ? text.slice(start, end) : [])),
  );
  const plainNames = [...new Set(names)].filter((name) => /^\p{L}\p{Ll}{2,} \p{L}\p{Ll}{2,}$/u.test(name));
  const acronyms = real.organisations.filter((name) => /^[A-Z]{3,6}$/.test(name));
  grammar.define({
    ...nameWriters(plainNames, (part) => grammar.write(`${part}.listed`)),
    ...recordWriters(grammar),
    "real.sentence": () => pick(real.plain),
    "real.news": () => marked(pick(real.news)),
    "misspelt.name": () => misspelt(grammar.write("whole.name")),
    "misspelt.word": () => mistyped(fake("word.adjective")),
    "spaced.name": () => [...grammar.write("whole.name")].join(" "),
    "spaced.word": () => [...fake("word.verb").toUpperCase()].join(" "),
    "real.acronym": () => pick(acronyms),
    "real.organisation": () => pick(real.organisations),
    "real.place": () => pick(real.places),
    "real.product": () => pick(real.products),
    "real.ailment": () => pick(real.ailments),
    "real.planted": () => planted(pick(real.plain), grammar.write("plantable")),
    "real.turn": () => marked(pick(real.turns)),
    "real.code": () => pick(real.code).trimEnd(),
    "real.comment": () => pick(real.comments).replaceAll("[NAME]", () => grammar.write("mention")),
  });
  return grammar;
}

/** Gives most entities another value of the same form, so that the model learns their contexts. */
function substituted(example: Labelled, grammar: Grammar): string {
  return marked(example, (value, label) => {
    if (label === "PHONE") return value.replace(/\d/g, () => code("#"));
    if (label !== "PER" || value.length < 3 || chance(0.25)) return value;
    const name = grammar.write(value.includes(" ") ? "whole.name" : pick(["given", "given", "family"]));
    return value === value.toLowerCase() ? name.toLowerCase() : name;
  });
}

/** A page's sentences as texts of a few each. One with no closing mark was a line of its own. */
function passagesOf(sentences: readonly string[]): string[] {
  const passages: string[] = [];
  for (let at = 0, size = 0; at < sentences.length; at += size) {
    size = between(1, 12);
    const after = (sentence: string): string =>
      pick(/[.!?]$/.test(sentence) ? [" ", " ", "\n\n"] : ["\n", "\n", "\n\n", " "]);
    passages.push(
      sentences
        .slice(at, at + size)
        .map((sentence) => sentence + after(sentence))
        .join("")
        .trimEnd(),
    );
  }
  return passages;
}

/** An honorific tells a person's sex or standing, so it is hidden with the name. */
const withHonorifics = (text: string): string =>
  text.replace(/\b((?:mrs?|ms|mx|miss|dr|prof)\.? )\ue000/gi, "\ue000$1");

function exampleOf(text: string, line: number): Example {
  return { ...unmarked(withHonorifics(text)), origin: { file: "pii-en", line } };
}

/** Spans that lay inside tokens would make the model cut every word at its digits, which slows it on codes and hashes. */
function isAligned({ text, spans = [] }: Example): boolean {
  const { tokens, plain } = readText(text);
  const starts = new Set(tokens.starts.map(plain.sourceStart));
  const ends = new Set(tokens.ends.map(plain.sourceEnd));
  return spans.every(({ start, end }) => starts.has(start) && ends.has(end));
}

const [folder, scale = "1"] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder that holds the corpora.");
process.chdir(folder);

const everything = await realText();
const [train, dev] = [false, true].map((heldOut) => {
  const part = Object.entries(everything).map(([kind, texts]) => [
    kind,
    texts.filter((_: unknown, i: number) => (i % HELD_OUT === 0) === heldOut),
  ]);
  const real = Object.fromEntries(part) as RealText;
  const grammar = grammarOver(real);
  const many = (kind: keyof typeof COUNTS, make: () => string): string[] =>
    times(Math.round((COUNTS[kind] * Number(scale)) / (heldOut ? HELD_OUT : 1)), make);
  const web = times(heldOut ? 1 : Math.ceil(WEB_COPIES * Number(scale)), (copy) =>
    real.web.flatMap((page) => {
      const sentences = page.map((one) => (copy < 2 ? marked(one) : substituted(one, grammar)));
      return copy % 2 === 1 ? sentences : passagesOf(sentences);
    }),
  );
  const texts = [
    ...web.flat(),
    ...many("generated", () =>
      roughened(grammar.write("document"), () => pick(pick(real.plain).match(/[a-z]{2,}/g) ?? ["so"])),
    ),
    ...many("comments", () => grammar.write("real.comment")),
    ...(["tweets", "encyclopaedia", "wikipedia", "news", "lowerCase", "bookings", "turns"] as const).flatMap((kind) =>
      many(kind, () => (chance(0.5) ? marked(pick(real[kind])) : substituted(pick(real[kind]), grammar))),
    ),
  ];
  return shuffled([...new Set(texts)])
    .map(exampleOf)
    .filter(isAligned);
});
await write("pii-en", { train, dev });
