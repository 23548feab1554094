import { createRequire } from "node:module";
import * as tf from "@tensorflow/tfjs-core";
import { describe, expect, test, vi } from "vitest";
import { locate } from "../../trainer/backends/optional.ts";
import { outcomeOf } from "../../trainer/backends/trial.ts";
import * as trials from "../../trainer/backends/trials.ts";
import { checkBackend, startIfPresent } from "./suite.ts";

const ops = await startIfPresent("tensorflow");
checkBackend("tensorflow", ops);

describe.skipIf(!ops)("TensorFlow's library", () => {
  const layer = (cell, lengths) =>
    trials.recurrentTrial({ cell, lengths, backwards: false, inputs: 4, frozen: 0, hidden: 8 });

  async function operationsOf(trial) {
    const spy = vi.spyOn(tf.backend(), "executeMultipleOutputs");
    await outcomeOf(trial, ops);
    const names = spy.mock.calls.map(([name]) => name);
    spy.mockRestore();
    return names;
  }

  test.each([
    { trial: layer("lstm", [5, 2]), fused: ["BlockLSTMV2", "BlockLSTMGradV2"] },
    { trial: layer("gru", [5, 2]), fused: ["TanhGrad", "SigmoidGrad"] },
    { trial: trials.crfTrial([5, 2], 2), fused: ["LogSoftmax"] },
    { trial: trials.crossEntropyTrial(3, 4), fused: ["SparseSoftmaxCrossEntropyWithLogits"] },
    { trial: trials.updateTrial(1, [2]), fused: ["InplaceUpdate", "ResourceApplyAdam"] },
  ])("runs $fused", async ({ trial, fused }) => {
    expect(await operationsOf(trial)).toEqual(expect.arrayContaining(fused));
  });

  test("is left with no more tensors after a second pass, and is not read from during one", async () => {
    const { binding } = tf.backend();
    const all = [layer("lstm", [5, 2]), layer("gru", [5, 2]), trials.crfTrial([5, 2], 2), trials.updateTrial(1, [2])];
    const pass = () => all.forEach((trial) => void tf.dispose(tf.tidy(() => trial(ops))));
    pass();
    const before = binding.getNumOfTensors();
    const read = vi.spyOn(tf.backend(), "readSync");
    pass();
    expect(binding.getNumOfTensors()).toBe(before);
    // tfjs looks at a gather's indices, which never leave the host.
    expect(read.mock.results.filter(({ value }) => !(value instanceof Int32Array))).toEqual([]);
    read.mockRestore();
  });

  test("shares our tfjs-core", () => {
    const theirs = createRequire(locate("@tensorflow/tfjs-node-gpu", "tensorflow"))("@tensorflow/tfjs");
    expect(theirs.Tensor).toBe(tf.Tensor);
  });
});
