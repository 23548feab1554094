import { rounded, textOf } from "../../input.ts";
import type { Classification, Classifier, Input, ModelFacts, PredictOptions, ScoredLabel } from "../../model.ts";
import type { Runtime } from "../kind.ts";
import { checkRefusalOptions, withMinScore } from "./answers.ts";
import { Branches, logitsOf, probabilitiesOf } from "./branches.ts";
import type { ClassesHead } from "./head.ts";

type Classes = Pick<ClassesHead, "labels" | "threshold">;

function classificationOf(logits: Float32Array | undefined, classes: Classes, details?: boolean): Classification {
  const { threshold } = classes;
  const labels: ScoredLabel[] = [];
  if (logits) {
    const probabilities = probabilitiesOf(logits, threshold !== undefined);
    for (const index of classes.labels.map((_, label) => label).sort((a, b) => logits[b] - logits[a])) {
      const label = { label: classes.labels[index], score: rounded(probabilities[index]) };
      labels.push(details ? { ...label, logit: rounded(logits[index]) } : label);
    }
  }
  const { label = null, score = null } = labels[0] ?? {};
  if (threshold === undefined) return { label, score, labels };
  return { label, score, labels, selected: labels.filter((one) => one.score >= threshold).map((one) => one.label) };
}

/** Puts probabilities and their order around whatever gives each text its logits, or none if it has no tokens. */
export function classifierOf(
  facts: ModelFacts,
  classes: Classes,
  score: (texts: readonly string[]) => Promise<(Float32Array | undefined)[]>,
): Classifier {
  const predictMany = async (inputs: readonly Input[], options: PredictOptions = {}): Promise<Classification[]> => {
    checkRefusalOptions(options, false);
    const scored = await score(inputs.map(textOf));
    return scored.map((logits) => withMinScore(classificationOf(logits, classes, options.details), options.minScore));
  };
  return {
    task: "classify",
    labels: classes.labels,
    ...facts,
    predictMany,
    predict: async (input, options) => (await predictMany([input], options))[0],
  };
}

export function createClassifier(head: ClassesHead, runtime: Runtime): Classifier {
  const branches = new Branches(head, runtime);
  return classifierOf(runtime.facts, head, async (texts) =>
    (await branches.score(texts)).map((one) => (one.tokens.starts.length > 0 ? logitsOf(one, head) : undefined)),
  );
}
