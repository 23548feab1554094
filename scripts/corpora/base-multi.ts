// What base-multi learns from. It must not see the corpora that it is measured on, nor any dev or test part.

import type { Example } from "../../trainer/data/example.ts";
import { sentencesOf } from "../../trainer/distillation/texts.ts";
import { raw, read, write, writeLines } from "./files.ts";
import { type Kind, mix, unmeasuredTest } from "./mixture.ts";
import { labelledSets, textIn, truecasedWikipedia } from "./multilingual.ts";
import { richInNames, russianWikipedia } from "./raw.ts";
import { ENGLISH_WIKIPEDIA, ewt, MEASURING_OTHERS, NEREL, RUSSIAN_PROSE, WIKIGOLD } from "./sources.ts";

/** The languages that have news and short everyday sentences. */
const LANGUAGES = ["de", "fr", "es", "pt", "it", "nl", "pl", "uk"];

const everyday = (language: string): Promise<Example[]> => textIn(language, "tatoeba", "commonvoice");

export async function baseMultilingual(): Promise<void> {
  const massive = await read(["massive/*.xlsx"], { textColumn: "utt" }, { textsOnly: true });
  const unmeasured = await unmeasuredTest([...(await raw(MEASURING_OTHERS)), ...massive]);
  const labelled = { ...(await labelledSets("train")), en: await read([WIKIGOLD], { mapLabel: ["MISC="] }) };
  const names = Object.values(labelled).flat().filter(unmeasured);
  await write("base-multi", { names });

  const spanish = await textIn("es", "ntrex", "flores", "xquad-wikipedia", "tatoeba", "commonvoice");
  const dutch = await textIn("nl", "ntrex", "flores", "ud-lassysmall-wikipedia", "tatoeba", "commonvoice");
  const prose = await raw(RUSSIAN_PROSE);
  const requests = await textIn("en", "sgd-dialogues");
  const kinds: Kind[] = [
    [richInNames(labelled.de, 0.1), 160_000],
    [await textIn("de", "codealltag-emails", "xquad-wikipedia"), 40_000],
    [richInNames(labelled.fr, 0.01), 160_000],
    [richInNames(await truecasedWikipedia("es", spanish), 0.05), 170_000],
    [await textIn("es", "xquad-wikipedia"), 35_000],
    [richInNames(labelled.pt, 0.005), 120_000],
    [richInNames(await textIn("it", "squad-it-wikipedia"), 0.005), 140_000],
    [richInNames(await truecasedWikipedia("nl", dutch), 0.07), 110_000],
    [await textIn("nl", "ud-lassysmall-wikipedia"), 45_000],
    [await textIn("pl", "commonvoice"), 50_000],
    [richInNames(await raw([NEREL[0]]), 0.001), 170_000],
    [await russianWikipedia(), 30_000],
    [richInNames(prose, 0.08), 25_000],
    [richInNames(await textIn("uk", "ua-gec"), 0.01), 35_000],
    // There is no Czech text that may be shipped, and Slovak is its nearest relative.
    [labelled.sk.flatMap(sentencesOf), 65_000],
    [richInNames(labelled.hr, 0.02), 50_000],
    [richInNames([...labelled.da, ...labelled.sv], 0.03), 30_000],
    [richInNames(await raw(ENGLISH_WIKIPEDIA), 0.25), 170_000],
    [labelled.en.flatMap(sentencesOf), 35_000],
    [[...(await raw([ewt("train")])), ...requests], 40_000],
  ];
  const short: Kind[] = [
    [requests, 60_000],
    [prose.flatMap(sentencesOf).filter(({ text }) => text.length < 80), 60_000],
    [await raw([NEREL[0]]), 30_000],
  ];
  for (const language of LANGUAGES) {
    const [news, plain] = [await textIn(language, "ntrex", "flores"), await everyday(language)];
    kinds.push([news, 60_000], [richInNames(plain, 0.02), 15_000], [plain, 15_000]);
    short.push([plain, 100_000], [news, 15_000]);
  }
  const { parts } = mix("base-multi", kinds, unmeasured);
  for (const [i, part] of parts.entries()) await writeLines(`base-multi/text-${i}`, part);
  await writeLines("base-multi/sentences", mix("base-multi", short, unmeasured).parts.flat());
}
