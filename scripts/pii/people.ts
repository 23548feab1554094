// Names and addresses from Faker's locales.

import { allFakers, allLocales, type Faker } from "@faker-js/faker";
import { between, chance, pick, SEED } from "./chance.ts";
import { capitalised, type Writer } from "./grammar.ts";

type Locale = keyof typeof allFakers;

const LATIN = /^[\p{sc=Latin}\p{M}' .-]+$/u;

const listsIn = (entry: unknown): string[] =>
  Object.values(entry ?? {})
    .flat()
    .filter((name) => typeof name === "string");

/** The locales that have names of their own, by whether those are written in Latin letters. */
const NAMES = Object.values(allLocales)
  .map(({ person }) => ({ first: listsIn(person?.first_name), last: listsIn(person?.last_name) }))
  .filter(({ first, last }) => first.length > 20 && last.length > 20);
const IN_LATIN = NAMES.filter(({ first }) => LATIN.test(first[0]));
const ENGLISH = { first: listsIn(allLocales.en.person?.first_name), last: listsIn(allLocales.en.person?.last_name) };

export const FAKER_NAMES: ReadonlySet<string> = new Set([...ENGLISH.first, ...ENGLISH.last]);

const ENGLISH_SPEAKING: Locale[] = ["en_US", "en_US", "en_US", "en_GB", "en_GB", "en_CA", "en_AU", "en_IE", "en_IN"];
const OTHERS =
  "en_ZA en_NG en_GH en_HK de de_AT de_CH fr fr_CA fr_BE es es_MX it nl pt_BR pt_PT sv nb_NO da fi pl cs_CZ tr ro hu id_ID";

for (const faker of Object.values(allFakers)) {
  faker.seed(SEED);
  faker.setDefaultRefDate("2025-06-01");
}

/** `location.city` is American English, `en:location.city` any English, and `any:location.city` may be foreign. */
export function fake(expression: string): string {
  const [, scope, path] = /^(?:(en|any):)?(.*)$/.exec(expression) as RegExpExecArray;
  const abroad = scope === "any" && chance(0.5);
  const locale = abroad ? (pick(OTHERS.split(" ")) as Locale) : scope ? pick(ENGLISH_SPEAKING) : "en_US";
  const from = (faker: Faker): string => faker.helpers.fake(`{{${path}}}`);
  try {
    return from(allFakers[locale]);
  } catch {
    // Some countries have no states or postcodes.
    return from(allFakers.en_US);
  }
}

const LOOKALIKES: Readonly<Record<string, string>> = { a: "4@а", e: "3е", i: "1і", o: "0о", s: "5$", c: "с", p: "р" };

/** A name with a slip of the finger, or with characters that only look like its letters. */
export function misspelt(name: string): string {
  if (chance(0.5)) return name.replace(/[aeioscp]/g, (letter) => (chance(0.4) ? pick(LOOKALIKES[letter]) : letter));
  const at = between(1, name.length - 2);
  return chance(0.5) ? name.slice(0, at) + name.slice(at + 1) : name.replace(" ", pick(["", "_", ".", "\n"]));
}

/** A word with a letter repeated, dropped or out of place. */
export function mistyped(word: string): string {
  const at = between(1, word.length - 1);
  const [before, letter, after] = [word.slice(0, at), word.charAt(at), word.slice(at + 1)];
  return before + pick([letter.repeat(between(2, 4)), "", after.slice(0, 1) + letter]) + after.slice(between(0, 1));
}

const unaccented = (text: string): string => text.normalize("NFD").replace(/\p{M}/gu, "");

/** `real` are people's whole names from labelled text, and `other` writes a first or a last name that Faker lacks. */
export function nameWriters(
  real: readonly string[],
  other: (part: "first" | "last") => string,
): Record<string, Writer> {
  const split = real.map((name) => name.split(" ").map(capitalised)).filter(({ length }) => length === 2);
  function part(which: "first" | "last"): string {
    const draw = between(1, 100);
    if (draw <= 25) return pick(ENGLISH[which]);
    if (draw <= 50) return pick(split)[which === "first" ? 0 : 1];
    if (draw <= 68) return other(which);
    const name = pick(pick(draw <= 98 ? IN_LATIN : NAMES)[which]);
    return chance(0.3) ? unaccented(name) : name;
  }
  const lower = (which: "first" | "last"): string =>
    unaccented(part(which))
      .toLowerCase()
      .replace(/[^a-z]/g, "") || "sam";
  return {
    given: () => part("first"),
    family: () => part("last"),
    "given.lower": () => lower("first"),
    "family.lower": () => lower("last"),
  };
}
