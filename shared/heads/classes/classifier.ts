import { rounded, textOf } from "../../input.ts";
import { largest } from "../../kernels/largest.ts";
import type { Classification, Classifier, Input, ModelFacts, PredictOptions, ScoredLabel } from "../../model.ts";
import type { Runtime } from "../kind.ts";
import { checkRefusalOptions, refused, withMinScore } from "./answers.ts";
import { Branches, logitsOf, probabilitiesOf, type Scored } from "./branches.ts";
import { familiarityOf, Signals } from "./familiarity.ts";
import type { ClassesHead } from "./head.ts";

type Classes = Pick<ClassesHead, "labels" | "threshold">;

function classificationOf(logits: Float32Array | undefined, classes: Classes, details?: boolean): Classification {
  const { threshold } = classes;
  const labels: ScoredLabel[] = [];
  if (logits) {
    const probabilities = probabilitiesOf(logits, threshold !== undefined);
    for (const index of largest(logits, logits.length, Number.NEGATIVE_INFINITY)) {
      const label = { label: classes.labels[index], score: rounded(probabilities[index]) };
      labels.push(details ? { ...label, logit: rounded(logits[index]) } : label);
    }
  }
  const { label = null, score = null } = labels[0] ?? {};
  if (threshold === undefined) return { label, score, labels };
  return { label, score, labels, selected: labels.filter((one) => one.score >= threshold).map((one) => one.label) };
}

function assembleClassifier(
  facts: Omit<Classifier, "task" | "predict" | "predictMany">,
  classify: (texts: readonly string[], options: PredictOptions) => Promise<Classification[]>,
): Classifier {
  async function predictMany(inputs: readonly Input[], options: PredictOptions = {}): Promise<Classification[]> {
    checkRefusalOptions(options, facts.canAbstain);
    const answers = await classify(inputs.map(textOf), options);
    return options.minScore ? answers.map((answer) => withMinScore(answer, options.minScore)) : answers;
  }
  return {
    task: "classify",
    ...facts,
    predictMany,
    predict: async (input, options) => (await predictMany([input], options))[0],
  };
}

/** Puts probabilities and their order around whatever gives each text its logits, or none if it has no tokens. */
export const classifierOf = (
  facts: ModelFacts,
  classes: Classes,
  score: (texts: readonly string[]) => Promise<(Float32Array | undefined)[]>,
): Classifier =>
  assembleClassifier({ labels: classes.labels, ...facts }, async (texts, { details }) =>
    (await score(texts)).map((logits) => classificationOf(logits, classes, details)),
  );

export type Answerer = (scored: Scored, options: PredictOptions) => Classification;

/** Returns what turns a text's scores into its answer, or with `abstain`, refuses an unfamiliar text. */
export function answererOf(head: ClassesHead, runtime: Runtime): Answerer {
  const { abstention } = head;
  let signals: Signals | undefined;
  return (scored, { details, abstain }) => {
    const logits = scored.tokens.starts.length > 0 ? logitsOf(scored, head) : undefined;
    const answer = classificationOf(logits, head, details);
    if (!abstain || !abstention || !logits) return answer;
    signals ??= new Signals(head, runtime);
    return familiarityOf(signals.of(scored, logits), abstention) < abstention.threshold ? refused(answer) : answer;
  };
}

export function createClassifier(head: ClassesHead, runtime: Runtime): Classifier {
  const branches = new Branches(head, runtime);
  const answer = answererOf(head, runtime);
  return assembleClassifier(
    { labels: head.labels, ...runtime.facts, ...(head.abstention && { canAbstain: true }) },
    async (texts, options) => (await branches.score(texts)).map((scored) => answer(scored, options)),
  );
}
