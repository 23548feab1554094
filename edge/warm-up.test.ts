import { expect, test } from "vitest";
import type { ServedModel } from "./catalog.ts";
import { warmUp } from "./warm-up.ts";

test.each([
  { served: ["lm simd", "classify simd", "ner simd"], run: [0, 1, 2] },
  { served: ["ner onnxruntime", "classify simd"], run: [1] },
  { served: new Array(40).fill("classify simd"), run: [...new Array(12).keys()] },
])("start-up runs the models on the kernels, but not without limit (%#)", async ({ served, run }) => {
  const ran = new Set();
  const models = served.map((kind, i) => {
    const [task, engine] = kind.split(" ");
    async function note() {
      ran.add(i);
      return [];
    }
    const open = async () => ({ task, labels: [], predictMany: note, generate: note });
    return { summary: { name: `m${i}`, task, engine, labels: [], hash: "" }, open } as unknown as ServedModel;
  });
  await warmUp(models);
  expect([...ran]).toEqual(run);
});
