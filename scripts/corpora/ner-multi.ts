// The labelled data of ner-multi and of its teacher, and the sets that it is tested on.

import type { Example } from "../../trainer/data/example.ts";
import { sentencesOf } from "../../trainer/distillation/texts.ts";
import { raw, read, write } from "./files.ts";
import { labelledSets } from "./multilingual.ts";

/** The sentences of each language's dev set that are kept. */
const DEV_SENTENCES = 400;

function labelledSentences(example: Example): Example[] {
  if (example.tokens) return [example];
  let end = 0;
  return sentencesOf(example).map(({ text, origin, document }) => {
    const start = example.text.indexOf(text, end);
    end = start + text.length;
    const inside = example.spans?.filter((span) => start <= span.start && span.end <= end) ?? [];
    const spans = inside.map((span) => ({ ...span, start: span.start - start, end: span.end - start }));
    return { text, origin, document, spans };
  });
}

/** It reads what `russian` and `baseMultilingual` have written. */
export async function multilingual(): Promise<void> {
  // The base's text already has these languages in balance, and favours the sentences with new names.
  const chosen = new Set((await raw(["prepared/base-multi/text-*.txt"])).map(({ text }) => text));
  const labelled = (await read(["prepared/base-multi/names.jsonl"])).flatMap(labelledSentences);
  const russian = (part: string): Promise<Example[]> => read([`prepared/ner-ru/${part}.jsonl`]);
  const dev = [...Object.values(await labelledSets("dev")), await russian("dev")];
  const bsnlp = (part: string, language: string): Promise<Example[]> =>
    read([`bsnlp2021/bsnlp2021_${part}`], { language: [language] });
  await write("ner-multi", {
    train: [
      ...labelled.filter(({ text }) => chosen.has(text.replace(/\s+/g, " "))),
      ...(await russian("train")).flatMap(labelledSentences),
    ],
    dev: dev.flatMap((set) => set.flatMap(labelledSentences).slice(0, DEV_SENTENCES)),
    "bsnlp-pl.dev": await bsnlp("train_r1", "pl"),
    "bsnlp-cs.dev": await bsnlp("train_r1", "cs"),
    "bsnlp-pl.test": await bsnlp("test", "pl"),
    "bsnlp-cs.test": await bsnlp("test", "cs"),
  });
}
