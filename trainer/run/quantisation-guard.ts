import type { Classifier, FileModel, Tagger } from "../../shared/model.ts";
import type { Dataset } from "../corpus/dataset.ts";
import type { Example } from "../data/example.ts";
import { assess, errorsIn } from "../evaluation/scoring/evaluate.ts";

/** How seldom a sound file may be taken for a damaged one. */
const SIGNIFICANCE = 0.001;

/** A dev set smaller than this cannot show damage by itself, so training texts make up the number. */
const FEWEST_TEXTS = 500;

/** The one-sided sign test: the probability that a fair coin favours one side this much or more. */
export function signTest(worse: number, better: number): number {
  const trials = worse + better;
  let probability = 0;
  for (let heads = 0, logTerm = -trials * Math.LN2; heads <= better; heads++) {
    probability += Math.exp(logTerm);
    logTerm += Math.log((trials - heads) / (heads + 1));
  }
  return probability;
}

/** For each text, how many entities or classes the model misses or invents. */
async function mistakesOf(model: Tagger | Classifier, examples: readonly Example[]): Promise<number[]> {
  const assessment = await assess(model, examples);
  return examples.map((_, text) => errorsIn(assessment, text));
}

/**
 * Whether the int8 model's lower dev score is damage. Rounding tips a few close calls either way, and on a small dev set
 * one of them moves F1 by points. Damage makes many more texts worse than better, which a paired test can tell.
 */
export async function isDamaged(
  float: FileModel,
  int8: FileModel,
  { train, dev }: Pick<Dataset, "train" | "dev">,
): Promise<boolean> {
  // Perplexity has no close calls.
  if (float.task === "lm" || int8.task === "lm") return true;
  const examples = [...dev, ...train.slice(0, Math.max(0, FEWEST_TEXTS - dev.length))];
  const before = await mistakesOf(float, examples);
  const changes = (await mistakesOf(int8, examples)).map((mistakes, i) => mistakes - before[i]);
  return (
    signTest(changes.filter((change) => change > 0).length, changes.filter((change) => change < 0).length) <
    SIGNIFICANCE
  );
}
