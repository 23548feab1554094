import * as tf from "@tensorflow/tfjs-core";
import { beforeAll, describe, expect, test } from "vitest";
import { CELLS } from "../../shared/file/manifest.ts";
import type { Operations } from "./operations.ts";
import { selectBackend } from "./select.ts";
import { disagreements, expectedOf, outcomeOf } from "./trial.ts";
import * as trials from "./trials.ts";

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

const cases = [
  ...layers.map((shape) => [`recurrent ${JSON.stringify(shape)}`, trials.recurrentTrial(shape)]),
  ["dense, one number", trials.denseTrial(1, 1, 1)],
  ["dense, odd widths", trials.denseTrial(7, 13, 5)],
  ["dense, several tiles", trials.denseTrial(70, 37, 67)],
  ["sumRows, repeated rows", trials.sumRowsTrial(6, 12, 40, 9)],
  ["sumRows, odd width and unused rows", trials.sumRowsTrial(30, 5, 7, 11)],
  ["sumRows, no links", trials.sumRowsTrial(4, 8, 0, 3)],
  ["maxPool, ragged", trials.maxPoolTrial(RAGGED, 12)],
  ["maxPool, one token", trials.maxPoolTrial([1], 4)],
  ["crfLoss, ragged", trials.crfTrial(RAGGED, 2)],
  ["crfLoss, one token", trials.crfTrial([1], 1)],
  ["crfLoss, long", trials.crfTrial([40, 2], 4)],
  ["crfLoss, many labels", trials.crfTrial([3, 5], 18)],
  ["crfLoss, confident scores", trials.crfTrial([4, 2], 3, 40)],
  ["crossEntropy, odd width", trials.crossEntropyTrial(9, 17)],
  ["crossEntropy, two classes", trials.crossEntropyTrial(1, 2)],
  ["crossEntropy, wide and confident", trials.crossEntropyTrial(5, 301, 100)],
  ["update, clipped", trials.updateTrial(0.5, [7, 0, 3])],
  ["update, not clipped", trials.updateTrial(100, [8])],
  ["update, no rows", trials.updateTrial(1, [])],
];

describe.each(["wasm"])("%s", (name) => {
  let ops: Operations;
  beforeAll(async () => {
    ({ ops } = await selectBackend(name));
  });

  test.each(cases)("%s", async (_, trial) => {
    const expected = await expectedOf(trial);
    const before = tf.memory().numTensors;
    expect(disagreements(await outcomeOf(trial, ops), expected)).toEqual([]);
    expect(tf.memory().numTensors).toBe(before);
    expect([ops.name, tf.getBackend()]).toEqual([name, name]);
  });
});
