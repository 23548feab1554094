// What base-en learns from. It must not see the corpora that it is measured on, nor any dev or test part.

import { raw, read, write, writeLines } from "./files.ts";
import { type Kind, mix, unmeasuredTest } from "./mixture.ts";
import { framedNames, richInNames } from "./raw.ts";
import {
  broadTwitter,
  ENGLISH_WIKIPEDIA,
  englishText,
  ewt,
  GOEMOTIONS,
  GUM,
  GUM_HELD_OUT,
  MULTICONER,
  RESTAURANTS,
  WIKIGOLD,
  WNUT,
} from "./sources.ts";

export async function baseEnglish(): Promise<void> {
  const unmeasured = await unmeasuredTest();
  const labelled = {
    web: await read([ewt("train")], { mapLabel: ["OTH="] }),
    tweets: await read(broadTwitter("abeg")),
    emerging: await read([WNUT.train]),
    wikipedia: await read([WIKIGOLD]),
    fine: await read(MULTICONER),
    bookings: await read([RESTAURANTS]),
  };
  await write(
    "base-en/labelled",
    Object.fromEntries(Object.entries(labelled).map(([name, examples]) => [name, examples.filter(unmeasured)])),
  );

  const gum = (await raw(GUM)).filter(({ origin }) => !GUM_HELD_OUT.some((name) => origin.file.includes(`_${name}.`)));
  // Each kind of text, and the most words of it that go into the parts. The rest is for the sentence teacher alone.
  const kinds: Kind[] = [
    [richInNames(await raw(ENGLISH_WIKIPEDIA), 0.012), 2_200_000],
    [[...(await raw(["onestop-news", "ntrex", "flores"].map(englishText))), ...gum], 300_000],
    [labelled.web, 200_000],
    [[...labelled.tweets, ...labelled.emerging], 150_000],
    [await raw([GOEMOTIONS]), 200_000],
    [await raw([englishText("sgd-dialogues")]), 150_000],
    [[...(await raw([englishText("casino-chat")])), ...labelled.bookings], 60_000],
    [await raw([englishText("commonvoice")]), 50_000],
    [await framedNames(36_000), 100_000],
  ];
  const { parts, rest } = mix("base-en", kinds, unmeasured);
  for (const [i, part] of parts.entries()) await writeLines(`base-en/text-${i}`, part);
  await writeLines("base-en/more", rest);
}
