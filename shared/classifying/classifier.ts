import type { Network } from "../engines/engine.ts";
import type { ClassifierHead } from "../file/manifest.ts";
import type { ModelParts } from "../file/model-file.ts";
import { rounded, textOf } from "../input.ts";
import type { Classification, Classifier, Input, PredictOptions, ScoredLabel } from "../model.ts";
import { Branches, logitsOf, probabilitiesOf, type Scored } from "./branches.ts";

function classificationOf(scored: Scored, head: ClassifierHead, details?: boolean): Classification {
  const { threshold } = head;
  const probabilities = probabilitiesOf(scored, head);
  const order = scored.tokens.starts.length === 0 ? [] : head.labels.map((_, label) => label);
  order.sort((a, b) => probabilities[b] - probabilities[a]);
  const logits = details && logitsOf(scored, head);
  const labels = order.map((index): ScoredLabel => {
    const label = { label: head.labels[index], score: rounded(probabilities[index]) };
    return logits ? { ...label, logit: rounded(logits[index]) } : label;
  });
  const { label = null, score = null } = labels[0] ?? {};
  if (threshold === undefined) return { label, score, labels };
  return { label, score, labels, selected: labels.filter((one) => one.score >= threshold).map((one) => one.label) };
}

export function createClassifier(parts: ModelParts<ClassifierHead>, network: Network): Classifier {
  const { head, scores = {} } = parts.manifest;
  const branches = new Branches(parts, network);
  const predictMany = async (inputs: readonly Input[], options?: PredictOptions): Promise<Classification[]> =>
    (await branches.score(inputs.map(textOf))).map((scored) => classificationOf(scored, head, options?.details));
  return {
    task: "classify",
    labels: head.labels,
    engine: network.engine,
    scores,
    predictMany,
    predict: async (input, options) => (await predictMany([input], options))[0],
  };
}
