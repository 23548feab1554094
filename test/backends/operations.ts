import { CELLS } from "../../shared/encoder/recurrent.ts";
import type { Trial } from "../../trainer/backends/trial.ts";
import * as trials from "../../trainer/backends/trials.ts";

const RAGGED = [3, 1, 7, 1, 4];

const layers = CELLS.flatMap((cell) =>
  [false, true].flatMap((backwards) =>
    [
      { lengths: RAGGED, inputs: 5, frozen: 0, hidden: 12 },
      { lengths: RAGGED, inputs: 6, frozen: 7, hidden: 4 },
      { lengths: [1], inputs: 1, frozen: 0, hidden: 8 },
      { lengths: [1, 1, 1], inputs: 3, frozen: 1, hidden: 8 },
      { lengths: [2, 21, 9, 9, 3, 1, 2, 5, 4], inputs: 19, frozen: 0, hidden: 68 },
    ].map((shape) => ({ cell, backwards, ...shape })),
  ),
);

/** Each operation alone, at the sizes where a kernel is most likely to be wrong. */
export const OPERATION_CASES: [name: string, trial: Trial][] = [
  ...layers.map((shape): [string, Trial] => [`recurrent ${JSON.stringify(shape)}`, trials.recurrentTrial(shape)]),
  ...CELLS.map((cell): [string, Trial] => [
    `recurrent ${cell}, more units than a workgroup has threads`,
    trials.recurrentTrial({ cell, backwards: true, lengths: [3, 2], inputs: 16, frozen: 0, hidden: 132 }),
  ]),
  ["dense, one number", trials.denseTrial(1, 1, 1)],
  ["dense, odd widths", trials.denseTrial(7, 13, 5)],
  ["dense, several tiles", trials.denseTrial(70, 37, 67)],
  ["dense, large and exact", trials.denseTrial(130, 128, 128, true)],
  ["attention, ragged", trials.attentionTrial(RAGGED, 3, 8)],
  ["attention, one piece and one head", trials.attentionTrial([1], 1, 4)],
  ["attention, heads of an odd size", trials.attentionTrial([6, 2], 4, 7)],
  ["attention, long and confident", trials.attentionTrial([37, 2], 2, 4, 5)],
  ["layerNorm, one row", trials.layerNormTrial(1, 4)],
  ["layerNorm, wide", trials.layerNormTrial(7, 132)],
  ["gelu", trials.geluTrial(5, 12)],
  ["gelu, far from zero", trials.geluTrial(2, 8, 60)],
  ["embeddingBag, repeated rows", trials.embeddingBagTrial(6, 12, 40, 9)],
  ["embeddingBag, odd width and unused rows", trials.embeddingBagTrial(30, 5, 7, 11)],
  ["embeddingBag, empty bags", trials.embeddingBagTrial(4, 8, 0, 3)],
  ["maxPool, ragged", trials.maxPoolTrial(RAGGED, 12)],
  ["maxPool, one token", trials.maxPoolTrial([1], 4)],
  ["crfLoss, ragged", trials.crfTrial(RAGGED, 2)],
  ["crfLoss, one token", trials.crfTrial([1], 1)],
  ["crfLoss, long", trials.crfTrial([40, 2], 4)],
  ["crfLoss, many labels", trials.crfTrial([3, 5], 18)],
  ["crfLoss, more tags than a workgroup has threads", trials.crfTrial([3, 1], 33)],
  ["crfLoss, more tokens than a workgroup has threads", trials.crfTrial(new Array(30).fill(5), 1)],
  ["crfLoss, confident scores", trials.crfTrial([4, 2], 3, 40)],
  ["crossEntropy, odd width", trials.crossEntropyTrial(9, 17)],
  ["crossEntropy, two classes", trials.crossEntropyTrial(1, 2)],
  ["crossEntropy, wide and confident", trials.crossEntropyTrial(5, 301, 100)],
  ["update, clipped", trials.updateTrial(0.5, [7, 0, 3])],
  ["update, not clipped", trials.updateTrial(100, [8])],
  ["update, no rows", trials.updateTrial(1, [])],
];
