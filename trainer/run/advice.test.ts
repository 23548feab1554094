import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { NAMES, scripted } from "../../test/fixtures/scripted-models.ts";
import { TINY, tinyData } from "../../test/fixtures/tiny-models.ts";
import { assess } from "../evaluation/scoring/evaluate.ts";
import { train } from "../index.ts";
import { describeAdvice } from "./advice.ts";

const about = (text, label) => ({ text, spans: [{ start: 0, end: 4, label }] });
const examples = [about("Anna", "PER"), about("Omar", "PER"), about("Oslo", "LOC"), about("Acme", "ORG")];

test.each([
  [{ name: "F1", change: 0.061, low: 0.02, high: 0.1 }, "More data still helps: F1 is 6.1 points higher"],
  [{ name: "F1", change: 0.002, low: -0.01, high: 0.01 }, "helps little"],
  [{ name: "F1", change: 0.03, low: -0.05, high: 0.1 }, "Too few texts were held out"],
  [undefined, "Too few texts were held out"],
])("names the weakest labels, and claims only what the gain %j shows", async (gain, verdict) => {
  const advice = describeAdvice(await assess(scripted({ names: NAMES }), examples), gain, "m.onnx");
  expect(advice).toContain('next: the weakest labels are "ORG" (F1 0 on 1), "PER" (F1 67 on 2). ');
  expect(advice).toContain(verdict);
});

test("advice changes nothing in the model", async () => {
  const { data, out } = tinyData("classify");
  writeFileSync(data, readFileSync(data, "utf8").split("\n").slice(0, 40).join("\n"));
  const runs = [];
  for (const advise of [false, true]) {
    const { advice } = await train({ data: [data], out, ...TINY, from: "none", layers: 0, maxDrop: 100 }, { advise });
    runs.push({ advice, bytes: readFileSync(out) });
  }
  expect(runs.map(({ advice }) => advice)).toEqual([undefined, expect.stringMatching(/^next: /)]);
  expect(runs[0].bytes.equals(runs[1].bytes)).toBe(true);
});
