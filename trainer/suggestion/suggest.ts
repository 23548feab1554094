import { SpanletError } from "../../shared/errors.ts";
import type { Classification, Classifier, Tagger, Tagging } from "../../shared/model.ts";
import type { Example } from "../data/example.ts";
import { Fingerprints } from "../data/fingerprints.ts";
import { firstCopies } from "../data/twins.ts";
import { inputOf, predictAll, predictInBatches } from "../evaluation/scoring/results.ts";
import { PoolUncertainty } from "./choose.ts";
import { uncertaintyOf } from "./uncertainty.ts";

export interface SuggestOptions {
  /** How many texts to choose: 100 by default. */
  readonly count?: number;
  /** Texts that have labels already. Neither they nor their copies are chosen. */
  readonly labelled?: readonly Pick<Example, "text">[];
}

export interface Suggestion {
  readonly example: Example;
  /** The model's answer, with offsets in UTF-16. */
  readonly prediction: Partial<Tagging & Classification>;
}

export const DEFAULT_COUNT = 100;

/** The first of each set of texts that differ only in case, spacing and punctuation, unless one of them is labelled. */
function freshTexts(pool: readonly Example[], labelled: readonly Pick<Example, "text">[]): Example[] {
  const copies = firstCopies(new Fingerprints([...labelled, ...pool]));
  return pool.filter(({ text }, i) => copies[labelled.length + i] === labelled.length + i && text.trim() !== "");
}

/** The texts of a pool that are most worth labelling next, the best first: those that the model is unsure of, unlike each other. */
export async function suggest(
  model: Tagger | Classifier,
  pool: readonly Example[],
  { count = DEFAULT_COUNT, labelled = [] }: SuggestOptions = {},
): Promise<Suggestion[]> {
  if (model.task !== "ner" && model.task !== "classify") {
    throw new SpanletError("Texts to label are chosen by a tagger or a classifier, and this model is neither.");
  }
  if (!Number.isInteger(count) || count < 1) throw new SpanletError(`"count" is ${count}, but must be 1 or more.`);
  const fresh = freshTexts(pool, labelled);
  const uncertainties = new PoolUncertainty();
  for await (const answers of predictInBatches(model, fresh.map(inputOf), { details: true })) {
    for (const answer of answers) uncertainties.add(uncertaintyOf(fresh[uncertainties.size].text, answer));
  }
  const chosen = uncertainties.choose(count).map((text) => fresh[text]);
  const predictions = await predictAll(model, chosen.map(inputOf));
  return chosen.map((example, i) => ({ example, prediction: predictions[i] }));
}
