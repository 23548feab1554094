import { expect, test } from "vitest";
import { feedOf } from "./batches.ts";
import { runLoop } from "./loop.ts";

/** Runs the loop on a network whose one weight counts its steps, with the given dev scores and losses. */
async function run(scores, lossAt = () => 1, stepsPerRead = 1) {
  const seen = { items: [], rates: [], saved: [], reads: [] };
  const network = {
    size: 2,
    stepsPerRead,
    write() {},
    read: () => ({ steps: Float32Array.of(seen.rates.length) }),
    train(_shards, step, rate, readsLoss) {
      seen.rates.push(rate);
      if (readsLoss) seen.reads.push(step);
      return lossAt(step);
    },
  };
  const source = {
    sampler: {
      lengths: [3, 1, 4, 1, 5, 9, 2, 6, 5, 3],
      shuffle: (random) => Array.from(random.permutation(5), (pair) => [2 * pair, 2 * pair + 1]),
    },
    shard(groups) {
      const items = groups.flat();
      seen.items.push(...items);
      return { lengths: items };
    },
  };
  const job = {
    epochs: scores.length,
    patience: 2,
    learningRate: 1,
    feed: feedOf(source, 4, 1),
    score: ({ steps }) => scores[steps[0] / 3 - 1],
    save: ({ step }) => seen.saved.push(step),
  };
  const start = { step: 0, history: { steps: [], epochs: [] }, tensors: { weights: {} } };
  const { ending, step, best } = await runLoop(network, job, start, {
    progress() {},
    recordSteps() {},
    recordEpoch() {},
  });
  return { ...seen, ending, step, best: best?.steps[0] };
}

const f1s = (...values) => values.map((f1) => ({ f1 }));

test("an epoch shows each item once, in a new order, as the rate falls", async () => {
  const { items, rates, ending, saved } = await run(f1s(0.1, 0.2));
  expect([items.slice(0, 10).sort(), items.slice(10).sort()]).toEqual([0, 1].map(() => [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]));
  expect(items.slice(0, 10)).not.toEqual(items.slice(10));
  expect(rates.map((rate) => Math.round(6 * rate))).toEqual([6, 5, 4, 3, 2, 1]);
  expect([ending, saved.at(-1)]).toEqual(["finished", 6]);
});

test("it stops when scores stall, and keeps the best epoch", async () => {
  expect(await run(f1s(0.5, 0.8, 0.7, 0.6, 0.9))).toMatchObject({ ending: "stalled", step: 12, best: 6 });
  expect(await run([90, 50, 60].map((perplexity) => ({ perplexity })))).toMatchObject({ ending: "finished", best: 6 });
});

test("a NaN ends it at once, with the best epoch and no checkpoint of that step", async () => {
  const outcome = await run(f1s(0.5, 0.8), (step) => (step === 5 ? Number.NaN : 1));
  expect(outcome).toMatchObject({ ending: "diverged", step: 5, best: 3 });
  expect(outcome.saved).not.toContain(5);
});

test("a GPU's loss is read every few steps, and at the end of each epoch", async () => {
  const { reads, rates } = await run(f1s(0.1, 0.2), () => 1, 2);
  expect(reads).toEqual([2, 3, 5, 6]);
  expect(rates).toEqual((await run(f1s(0.1, 0.2))).rates);
});
