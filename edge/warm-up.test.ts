import { expect, test } from "vitest";
import type { ServedModel } from "./catalog.ts";
import { warmUp } from "./warm-up.ts";

test.each([
  { served: ["lm simd", "classify simd", "ner simd", "ner simd"], run: [2] },
  { served: ["ner onnxruntime", "classify simd"], run: [1] },
  { served: ["lm simd"], run: [] },
])("start-up opens and runs one model at most: $served", async ({ served, run }) => {
  const [opened, predicted]: number[][] = [[], []];
  const models = served.map((kind, i) => {
    const [task, engine] = kind.split(" ");
    async function open() {
      opened.push(i);
      return { predict: async () => predicted.push(i) };
    }
    return { summary: { task, engine }, open } as unknown as ServedModel;
  });
  await warmUp(models);
  expect({ opened, predicted }).toEqual({ opened: run, predicted: run });
});
