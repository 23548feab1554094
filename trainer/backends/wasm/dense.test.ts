import { sum } from "d3-array";
import { expect, test } from "vitest";
import { expectedOf, outcomeOf } from "../trial.ts";
import { denseTrial, recurrentTrial } from "../trials.ts";
import { startWasm } from "./index.ts";

const ops = await startWasm();
const lengths = Array.from({ length: 24 }, (_, i) => 1 + (i % 12));

test.each([
  ["dense, with odd sides", denseTrial(131, 127, 133)],
  ["recurrent", recurrentTrial({ cell: "gru", backwards: true, lengths, inputs: 40, frozen: 35, hidden: 68 })],
])("products that are large enough to be rounded to int16 stay within a thousandth: %s", async (_, trial) => {
  const [actual, expected] = [await outcomeOf(trial, ops), await expectedOf(trial)];
  const errors = Object.entries(expected).map(([name, values]) =>
    Math.sqrt(sum(values, (value, i) => (actual[name][i] - value) ** 2) / sum(values, (value) => value ** 2)),
  );
  expect(Object.values(actual).every((values) => values.every(Number.isFinite))).toBe(true);
  expect(Math.max(...errors)).toBeLessThan(1e-3);
  // Floats would be closer than this, so the rounding was in fact used.
  expect(Math.max(...errors)).toBeGreaterThan(1e-5);
});
