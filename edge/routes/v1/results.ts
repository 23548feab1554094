import type { Classifier, Input, Reader, Tagger } from "../../../shared/model.ts";
import { selectEntities } from "../../../shared/rules/select.ts";
import type { Result } from "../../schemas/replies.ts";
import type { PredictRequest } from "./request.ts";

/** Runs a model that writes no text, with a request's options. */
export async function resultsOf(
  model: Tagger | Classifier | Reader,
  inputs: readonly Input[],
  request: PredictRequest,
): Promise<Result[]> {
  const { offsets, abstain, min_score: minScore } = request;
  if (model.task === "classify") return model.predictMany(inputs, { abstain, minScore });
  if (model.task === "qa") {
    return model.predictMany(inputs, { offsets, abstain, question: request.question, topK: request.top_k });
  }
  const { labels, redact } = request;
  const taggings = await selectEntities(model, inputs, {
    offsets,
    minScore,
    labels,
    redact,
    ...(abstain && { abstain }),
  });
  return model.nested ? taggings.map(({ innerTags, ...rest }) => ({ ...rest, inner_tags: innerTags })) : taggings;
}
