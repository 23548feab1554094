import { SpanletError } from "../../errors.ts";
import type { Classification, Classifier, Model, PredictOptions, Tagging } from "../../model.ts";

/** An answer with no label. Its `labels` still say what the model would have guessed. */
export const refused = <Answer extends Partial<Classification>>(answer: Answer): Answer => ({
  ...answer,
  label: null,
  score: null,
  ...(answer.selected && { selected: [] }),
});

/** An answer without the classes that score less than `minScore`. A tagging that has no class comes back as it is. */
export function withMinScore<Answer extends Partial<Classification>>(answer: Answer, minScore = 0): Answer {
  const { score, labels, selected } = answer;
  if (typeof score !== "number" || !labels || minScore === 0) return answer;
  if (score < minScore) return refused(answer);
  if (!selected) return answer;
  return { ...answer, selected: selected.filter((_, rank) => labels[rank].score >= minScore) };
}

/** Refuses options that a model could only ignore, since its caller would then trust answers that it should not. */
export function checkRefusalOptions({ abstain, minScore = 0 }: PredictOptions, canAbstain: boolean | undefined): void {
  if (typeof minScore !== "number" || !(minScore >= 0 && minScore <= 1)) {
    throw new SpanletError(`"minScore" is ${String(minScore).slice(0, 60)}, but must be a number from 0 to 1.`);
  }
  if (!abstain || canAbstain) return;
  throw new SpanletError(
    "This model cannot abstain. That takes a model with classes that Spanlet 0.2 or later has trained. " +
      "Train it again, or set a minimum score in place of abstaining.",
  );
}

function classificationIn({ label = null, score = null, labels = [], selected }: Tagging): Classification {
  return selected ? { label, score, labels, selected } : { label, score, labels };
}

/** A classifier as it is, or a tagger that has classes as a classifier. Any other model gives undefined. */
export function asClassifier(model: Model): Classifier | undefined {
  if (model.task === "classify") return model;
  if (model.task !== "ner" || !model.classes) return undefined;
  const { engine, scores, about, canAbstain, classes: labels } = model;
  const predictMany: Classifier["predictMany"] = async (inputs, { minScore, ...options } = {}) => {
    checkRefusalOptions({ minScore }, canAbstain);
    const taggings = await model.predictMany(inputs, options);
    return taggings.map((tagging) => withMinScore(classificationIn(tagging), minScore));
  };
  const predict: Classifier["predict"] = async (input, options) => (await predictMany([input], options))[0];
  return { task: "classify", labels, engine, scores, about, canAbstain, predictMany, predict };
}
