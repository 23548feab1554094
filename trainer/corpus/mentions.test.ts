import { expect, test } from "vitest";
import { Random } from "../../shared/random.ts";
import { readText } from "../../shared/text/read.ts";
import { encodeCorpus } from "./corpus.ts";
import { Mentions } from "./mentions.ts";
import { passageOf, segmentOf } from "./passage.ts";

const example = (text, ...names) => ({
  text,
  origin: { file: "", line: 1 },
  spans: names.map(([name, label]) => ({ start: text.indexOf(name), end: text.indexOf(name) + name.length, label })),
});

const corpus = encodeCorpus(
  [
    example("Mira left Acme today", ["Mira", "PER"], ["Acme", "ORG"]),
    example("Ask Jon Ek at Bank of Oslo", ["Jon Ek", "PER"], ["Bank of Oslo", "ORG"], ["Oslo", "LOC"]),
  ],
  readText,
  true,
);
const [first] = corpus.texts;
const passage = passageOf([segmentOf(first, 0, first.entries.length)]);

function shown({ tokens, spans }) {
  const words = tokens.map(({ entry }) => corpus.lexicon.entries[entry]);
  return [words.join(" "), ...spans.map(({ start, end, label }) => `${label}=${words.slice(start, end).join(" ")}`)];
}

test("entities are swapped within their label, and bring the entities inside them", () => {
  const mentions = new Mentions(corpus, 0.5);
  const seen = Array.from({ length: 100 }, (_, seed) => shown(mentions.replace(passage, new Random(seed))).join("; "));
  expect([...new Set(seen)].sort()).toEqual([
    "Jon Ek left Acme today; PER=Jon Ek; ORG=Acme",
    "Jon Ek left Bank of Oslo today; PER=Jon Ek; ORG=Bank of Oslo; LOC=Oslo",
    "Mira left Acme today; PER=Mira; ORG=Acme",
    "Mira left Bank of Oslo today; PER=Mira; ORG=Bank of Oslo; LOC=Oslo",
  ]);
});

test("a passage that a teacher labelled stays as it is", () => {
  const taught = { ...passage, candidates: [] };
  expect(new Mentions(corpus, 1).replace(taught, new Random(1))).toBe(taught);
});
