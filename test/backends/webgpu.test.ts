import * as tf from "@tensorflow/tfjs-core";
import { describe, expect, test, vi } from "vitest";
import { CELLS } from "../../shared/encoder/recurrent.ts";
import { disagreements, outcomeOf } from "../../trainer/backends/trial.ts";
import * as trials from "../../trainer/backends/trials.ts";
import { checkBackend, startIfPresent } from "./suite.ts";

const ops = await startIfPresent("webgpu");
checkBackend("webgpu", ops);

describe.skipIf(!ops)("the WebGPU device", () => {
  const layer = (cell, lengths, hidden = 8) =>
    trials.recurrentTrial({ cell, lengths, backwards: false, inputs: 4, frozen: 0, hidden });

  async function workOf(trial) {
    const ours = vi.spyOn(tf.backend(), "dispatch");
    const theirs = vi.spyOn(tf.backend(), "runWebGPUProgram");
    await outcomeOf(trial, ops);
    const work = { kernels: ours.mock.calls.map(([{ name }]) => name), stock: theirs.mock.calls.length };
    vi.restoreAllMocks();
    return work;
  }

  test.each([
    ...CELLS.map((cell) => ({
      trial: (lengths) => layer(cell, lengths),
      kernels: [`${cell} forward`, `${cell} backward`],
    })),
    { trial: (lengths) => trials.crfTrial(lengths, 2), kernels: ["CRF sweep", "CRF tokens", "CRF transitions"] },
  ])("runs $kernels once, however long the text", async ({ trial, kernels }) => {
    const short = await workOf(trial(new Array(20).fill(2)));
    expect(short.kernels).toEqual(kernels);
    expect(await workOf(trial([40]))).toEqual(short);
  });

  // The portable version would take minutes here. These sizes are just under those at which wasm rounds to int16.
  test.each([
    ["layer", layer("gru", [600], 32)],
    ["wide layer", layer("gru", [40], 128)],
    ["CRF", trials.crfTrial([1000], 18)],
  ])("agrees with wasm on a long text: %s", async (_, trial) => {
    const expected = await outcomeOf(trial, await startIfPresent("wasm"));
    await tf.setBackend("webgpu");
    expect(disagreements(await outcomeOf(trial, ops), expected)).toEqual([]);
  });

  test("does not keep more memory for each new size of batch", async () => {
    const allocatedAfter = async (sizes) => {
      for (const tokens of sizes) await outcomeOf(layer("lstm", [tokens]), ops);
      return tf.memory().numBytesAllocatedInGPU;
    };
    const before = await allocatedAfter([60, 60]);
    expect(await allocatedAfter([57, 58, 59, 61, 62])).toBe(before);
  });

  test("refuses a state that is too wide for it", () => {
    const wide = { weights: { shape: [1e5, 4e5] } };
    const run = () => ops.recurrent({ shape: [1, 1] }, { cell: "lstm", recurrent: wide });
    expect(run).toThrow(/takes a state of at most \d+, not 100000/);
  });

  // The device stays failed, so this is last.
  test("reports work that failed, and does not return zeros", async () => {
    const broken = { name: "broken", reads: {}, writes: { out: "f32" }, numbers: {}, code: "not WGSL" };
    const out = tf.backend().empty([1, 1]);
    tf.backend().dispatch(broken, 1, { out });
    await expect(out.data()).rejects.toThrow(/The GPU failed: .*WGSL/);
  });
});
