// The corpora in other languages than English, with people, places and organisations under the same three labels.

import { rollup } from "d3-array";
import { outermost } from "../../shared/heads/tags/nesting.ts";
import type { Example } from "../../trainer/data/example.ts";
import { splitExamples } from "../../trainer/data/split.ts";
import { raw, read } from "./files.ts";

const TREEBANKS = {
  pt: "uner-pt-bosque/pt_bosque",
  sk: "uner-sk-snk/sk_snk",
  hr: "uner-hr-set/hr_set",
  da: "uner-da-ddt/da_ddt",
  sv: "uner-sv-talbanken/sv_talbanken",
};

const mapLabel = ["PER=PER", "LOC=LOC", "ORG=ORG", "Person=PER", "Location=LOC", "Organization=ORG", "*="];

export type Labelled = Record<"de" | "fr" | keyof typeof TREEBANKS, Example[]>;

export async function labelledSets(part: "train" | "dev"): Promise<Labelled> {
  const outer = async (paths: string[], labelColumn?: string): Promise<Example[]> =>
    (await read(paths, { mapLabel, labelColumn })).map((one) => ({ ...one, spans: one.spans && outermost(one.spans) }));
  // WiNER has no split of its own.
  const french = splitExamples(
    await outer(["2016", "2017", "2018"].map((year) => `winer-fr/${year}/*/*.ann`)),
    [0.92, 0.08],
    1,
  );
  const sets = {
    de: await outer([`germeval2014/germ.${part}.iob2`], "2"),
    fr: french.sides[part === "train" ? 0 : 1],
  } as Labelled;
  for (const [language, stem] of Object.entries(TREEBANKS))
    sets[language as keyof Labelled] = await outer([`${stem}-ud-${part}.iob2`], "3");
  return sets;
}

export const textIn = (language: string, ...names: string[]): Promise<Example[]> =>
  raw(names.map((name) => `raw-text/${language}/${name}.txt`));

const WORD = /\p{L}+/gu;

const capitalised = (word: string): string => word[0].toUpperCase() + word.slice(1);

/**
 * MultiCoNER's Wikipedia sentences, which come in lower case, with their capitals restored. A word takes the form that it
 * mostly has within the sentences of `cased`. One that is not there gets a capital if it is part of a name.
 */
export async function truecasedWikipedia(language: "es" | "nl", cased: readonly Example[]): Promise<Example[]> {
  const forms = cased.flatMap(({ text }) => text.match(/(?<=[\p{L},] )\p{L}+/gu) ?? []);
  const usual = rollup(
    forms,
    (all) =>
      2 * all.filter((form) => /^\p{Ll}/u.test(form)).length >= all.length
        ? all[0].toLowerCase()
        : all.find((form) => /^\p{Lu}/u.test(form)),
    (form) => form.toLowerCase(),
  );
  const examples = await read([`multiconer1/${language}_train.conll`], { mapLabel: ["PROD="] });
  return examples.map(({ text, spans = [], origin }) => {
    const restored = text.replace(WORD, (word, at: number) => {
      const name = spans.find(({ start, end }) => start <= at && at < end);
      const known = usual.get(word);
      // Particles keep their lower case within a name, and so do a title's common words.
      const keeps = known !== undefined && name?.start !== at && (word.length <= 3 || name?.label === "CW");
      return (at === 0 || (name && !keeps)) && (known ?? word) === word ? capitalised(word) : (known ?? word);
    });
    return { text: restored.replace(/ (?=[.,;:)])|(?<=\() /g, ""), origin };
  });
}
