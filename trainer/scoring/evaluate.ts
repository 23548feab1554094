import type { Model } from "../../shared/model.ts";
import type { Example } from "../data/example.ts";
import type { LabelledScores } from "./counts.ts";
import { scoreSpans } from "./spans.ts";

export async function evaluate(model: Model, examples: readonly Example[]): Promise<LabelledScores> {
  const results = await model.predictMany(examples.map(({ text, tokens }) => (tokens ? { tokens } : text)));
  return scoreSpans(
    examples.map(({ spans = [] }) => spans),
    results.map(({ entities }) => entities),
  );
}
