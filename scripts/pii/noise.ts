// A model learns a grammar's wording by heart unless that wording is disturbed.

import { between, chance, pick } from "./chance.ts";

/** A word in lower case that lies outside every marked entity, or else a whole entity. */
const WORD_OR_ENTITY = /[\ue000-\ue0fe][^\ue0ff]*\ue0ff|(?<= )[a-z]{2,}(?= )/g;

const PHRASE =
  /(?<= (?:to|with|from|for|at|by|as|and|about|of|is|was|into) )(?:(?:the|a|an|my|your|his|her|their|our) )?[a-z]+\b/g;

/** Drops, misspells or replaces some words, and puts others in. `anyWord` gives a word of real text. */
function withOtherWords(text: string, anyWord: () => string): string {
  return text.replace(WORD_OR_ENTITY, (word) => {
    if (!/^[a-z]/.test(word) || !chance(0.12)) return word;
    const at = between(1, word.length - 1);
    return pick([
      "",
      word.slice(0, at) + word.slice(at + 1),
      anyWord(),
      `${anyWord()} ${word}`,
      `${word} ${anyWord()}`,
    ]);
  });
}

/** As people type in haste. */
export function roughened(text: string, anyWord: () => string): string {
  const worded = chance(0.35) ? withOtherWords(text, anyWord) : text;
  if (chance(0.06)) return worded.toLowerCase().replace(/[,.](?= |$)/gm, (sign) => (chance(0.6) ? "" : sign));
  return chance(0.02) ? worded.replace(/\n+/g, " ") : worded;
}

/** A real sentence with a value in place of one of its noun phrases, or after it if it has none. */
export function planted(sentence: string, value: string): string {
  const phrases = [...sentence.matchAll(PHRASE)];
  if (phrases.length === 0) return `${sentence} ${value}`;
  const { 0: phrase, index } = pick(phrases);
  return sentence.slice(0, index) + value + sentence.slice(index + phrase.length);
}
