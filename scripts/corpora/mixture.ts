// Mixing kinds of text for a base, without the sentences that models are measured on.

import { Random } from "../../shared/random.ts";
import type { Example } from "../../trainer/data/example.ts";
import { sentencesOf } from "../../trainer/distillation/texts.ts";
import { raw, read } from "./files.ts";
import { CLINC, MEASURING } from "./sources.ts";

/** The text comes in parts that each have every kind, so that a recipe can give its slower teacher only some. */
const PARTS = 10;

/** Some texts, and the most words of them to take. */
export type Kind = [texts: readonly Example[], words: number];

type Test = (example: Example) => boolean;

const lettersOf = (text: string): string => text.toLowerCase().replace(/\P{L}/gu, "");

/** Passes the examples that share no sentence with the English sets for measuring, or with `more`. */
export async function unmeasuredTest(more: readonly Example[] = []): Promise<Test> {
  const clinc = await read([CLINC], { sheet: ["train", "val", "oos_train", "oos_val", "oos_test"] });
  const measured = new Set([...(await raw(MEASURING)), ...clinc, ...more].map(({ text }) => lettersOf(text)));
  return (example) => ![example, ...sentencesOf(example)].some(({ text }) => measured.has(lettersOf(text)));
}

/** What is taken of each kind goes into the `parts`, in random order, and the remainder into `rest`. */
export function mix(name: string, kinds: readonly Kind[], test: Test): { parts: string[][]; rest: string[] } {
  const shuffled = (items: readonly string[]): string[] => new Random(name).shuffled(items);
  const [main, rest]: string[][] = [[], []];
  for (const [examples, most] of kinds) {
    let words = 0;
    for (const text of shuffled([...new Set(examples.filter(test).map(({ text }) => text.replace(/\s+/g, " ")))])) {
      words += text.split(" ").length;
      (words <= most ? main : rest).push(text);
    }
    console.log(`${name}: ${Math.min(words, most)} of ${words} words of ${examples[0].origin.file} and its like`);
  }
  const mixed = shuffled(main);
  const parts = Array.from({ length: PARTS }, (_, part) => mixed.filter((_, i) => i % PARTS === part));
  return { parts, rest: shuffled(rest) };
}
