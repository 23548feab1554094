import type { Classifier, Input, Reader, Tagger } from "../../../shared/model.ts";
import type { Mapping } from "../../../shared/redaction/restore.ts";
import { type Redaction, selectEntities } from "../../../shared/rules/select.ts";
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
  const { labels, redact, placeholders, mapping } = request;
  const options = { offsets, abstain, minScore, labels, redact, placeholders, mapping };
  const taggings = await selectEntities(model, inputs, options);
  return model.nested ? taggings.map(({ innerTags, ...rest }) => ({ ...rest, inner_tags: innerTags })) : taggings;
}

/** The results of `texts` share one mapping. It is given once, since a copy in each would be quadratic. */
export function listed(results: Result[], request: PredictRequest): { results: Result[]; mapping?: Mapping } {
  if (request.placeholders !== "numbered") return { results };
  const { mapping = request.mapping ?? {} } = (results[0] ?? {}) as Redaction;
  return { results: results.map((result) => ({ ...result, mapping: undefined })), mapping };
}
