import { CELLS } from "../../shared/encoder/recurrent.ts";
import type { Operations } from "./operations.ts";
import { disagreements, expectedOf, outcomeOf, type Trial } from "./trial.ts";
import * as trials from "./trials.ts";

const lengths = [3, 1, 4];

const CHECKS: readonly (readonly [name: string, trial: Trial])[] = [
  ...CELLS.map((cell) => {
    const shape = { cell, lengths, backwards: true, inputs: 5, frozen: 3, hidden: 8 };
    return [cell.toUpperCase(), trials.recurrentTrial(shape)] as const;
  }),
  ["dense layer", trials.denseTrial(8, 16, 9)],
  ["embedding", trials.embeddingBagTrial(6, 8, 20, 8)],
  ["pooling", trials.maxPoolTrial(lengths, 8)],
  ["CRF loss", trials.crfTrial(lengths, 2)],
  ["softmax loss", trials.crossEntropyTrial(8, 9)],
  ["optimiser", trials.updateTrial(1, [7, 0, 3])],
];

const TRANSFORMER_CHECKS: typeof CHECKS = [
  ["attention", trials.attentionTrial(lengths, 2, 4)],
  ["layer normalisation", trials.layerNormTrial(3, 8)],
  ["GELU", trials.geluTrial(3, 8)],
];

/** Runs one small batch through each operation, and describes the first that differs from the portable version. */
export async function findFault(ops: Operations, forTransformer = false): Promise<string | undefined> {
  for (const [name, trial] of forTransformer ? [...CHECKS, ...TRANSFORMER_CHECKS] : CHECKS) {
    const [wrong] = disagreements(await outcomeOf(trial, ops), await expectedOf(trial));
    if (wrong) return `in its ${name}, ${wrong}`;
  }
  return undefined;
}
