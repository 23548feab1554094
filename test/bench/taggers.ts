// Accuracy beside speed: each tagger that was trained on CoNLL-2003, on its test set, in one race.

import type { Tagger } from "../../shared/model.ts";
import type { Span } from "../../shared/text/schemes.ts";
import { readData } from "../../trainer/data/read.ts";
import { assess } from "../../trainer/evaluation/scoring/evaluate.ts";
import { scoreSpans } from "../../trainer/evaluation/scoring/spans.ts";
import { openModel } from "../../trainer/loading/open-model.ts";
import { SIZES } from "../../trainer/settings/defaults.ts";
import { percent } from "../../trainer/system/terminal.ts";
import { nodeDriver, sideOf, warmUp } from "./driver.ts";
import { figure, markdownTable } from "./markdown.ts";
import { perSecond, race } from "./race.ts";
import { warmBert } from "./rows/bert.ts";
import { warmSpacy } from "./rows/spacy.ts";
import { given } from "./setup.ts";
import { conll, news, tokensIn } from "./texts.ts";
import { trained } from "./trained.ts";

/** A row for each tagger, with its span F1 and its tokens a second. `scripts/draw-chart.ts` reads it. */
async function taggerTable(): Promise<string> {
  const { warm, rounds, tokens } = await news();
  const files = SIZES.map((size) => trained("conll2003", size));
  await using spacy = await warmSpacy();
  await using bert = await warmBert();
  const ours = files.map((file) => nodeDriver("model", file));
  const counts = [...files.map(() => tokens), tokens, tokensIn(bert.rounds.flat())];
  const times = await Promise.all(ours.map((driver) => warmUp(driver, "each", warm)))
    .then(() =>
      race([...[...ours, spacy].map((driver) => sideOf(driver, "each", rounds)), sideOf(bert, "each", bert.rounds)]),
    )
    .finally(() => Promise.all(ours.map((driver) => driver[Symbol.asyncDispose]())));

  // Each is given the corpus's own tokens, as it was in training.
  const { examples } = await readData([conll("testb")], {});
  const f1Of = async (name: string): Promise<number> =>
    (await assess((await openModel(name)) as Tagger, examples)).scores.f1;
  const { value: found } = await spacy.ask<Span[][]>(
    "tag",
    examples.map((example) => example.tokens),
  );
  const gold = examples.map(({ spans = [] }) => spans);
  const scores = [
    ...(await Promise.all(files.map(f1Of))),
    scoreSpans(gold, found).f1,
    await f1Of(`${given("bert")}:q8`),
  ];

  const names = [...SIZES.map((size) => `Spanlet, ${size}`), "spaCy", "BERT-base, int8"];
  const rows = names.map((name, i) => [name, percent(scores[i], 1), figure(perSecond(counts[i], times[i]))]);
  return markdownTable([["Tagger", "Span F1", "Tokens/s"], ...rows], 1);
}

export const TAGGER_ROWS = [{ name: "taggers", measure: taggerTable }];
