import { describe, expect, test } from "vitest";
import { onnxruntime } from "../shared/engines/onnxruntime.ts";
import { simd } from "../shared/engines/simd/index.ts";
import { loadModel } from "../shared/index.ts";
import { tinyModel } from "./fixtures/tiny-models.ts";

const { bytes } = await tinyModel("lm", { epochs: 10 });

async function collect(pieces) {
  const all = [];
  for await (const piece of pieces) all.push(piece);
  return all;
}

describe.each([simd, onnxruntime])("on $name", async (engine) => {
  const model = await loadModel(bytes, { engine });

  test("it continues a prompt with the spacing of its training text", async () => {
    const { text } = await model.generate("Anna lives", { temperature: 0, stop: ["\n"] });
    expect(text).toMatch(/^ in [A-Z][a-z]+( [A-Z][a-z]+)?\.$/);
    expect((await model.generate("Anna lives ", { temperature: 0, maxTokens: 1 })).text).toBe("in");
  });

  test("a seed fixes the text, whether it is streamed or one of several samples", async () => {
    const { text, samples } = await model.generate("Anna", { seed: 7, samples: 3 });
    expect(new Set(samples).size).toBe(3);
    expect((await collect(model.stream("Anna", { seed: 7 }))).join("")).toBe(text);
    expect((await model.generate("Anna", { seed: 8 })).text).not.toBe(text);
  });

  test("streams that take turns keep their own states", async () => {
    const prompts = ["Anna", "Acme opened", ""];
    const together = await Promise.all(prompts.map((prompt) => model.generate(prompt, { seed: 1 })));
    for (const [i, prompt] of prompts.entries()) expect(await model.generate(prompt, { seed: 1 })).toEqual(together[i]);
  });

  test("a stop string ends the text before it, even across tokens", async () => {
    const { text } = await model.generate("", { seed: 3, maxTokens: 200 });
    const pieces = await collect(model.pieces("", { seed: 3, maxTokens: 200, stop: ["ves i"] }));
    expect(pieces.map((piece) => piece.text).join("")).toBe(text.slice(0, text.indexOf("ves i")));
    expect(pieces.at(-1).finish).toBe("stop");
  });

  test("perplexity is that of the probabilities that generation reports", async () => {
    const pieces = await collect(model.pieces("", { seed: 5, stop: ["\n"] }));
    const mean = pieces.reduce((sum, piece) => sum - piece.logProbability, 0) / pieces.length;
    const { perplexity, tokens } = await model.perplexity([pieces.map((piece) => piece.text).join("")]);
    expect(tokens).toBe(pieces.length);
    expect(perplexity).toBeCloseTo(Math.exp(mean), 1);
  });

  test("a mask is filled from both sides", async () => {
    const best = async (text) => (await model.predict(text)).fills[0].text;
    expect(await best("Anna [MASK] in Oslo.")).toBe("lives");
    expect(await best("Anna [MASK] for Acme in Oslo.")).toBe("works");
    const { fills } = await model.predict("Anna [MASK] in Oslo.", { targets: ["met", "lives"] });
    expect(fills.map(({ text }) => text)).toEqual(["lives", "met"]);
  });

  test.each([
    ["Anna", { maxTokens: 5000 }, "maxTokens is 5000"],
    ["Anna", { temperature: -1 }, "temperature"],
    ["Anna", { stop: [""] }, "stop must be"],
    ["[MASK] [MASK]", {}, "more than one"],
    ["[MASK]", { targets: ["zebra"] }, "not in the model's vocabulary"],
  ])("%j with %j is refused", async (text, options, message) => {
    await expect(model.predict(text, options)).rejects.toThrow(message);
  });
});

test("a character model spells, spaces included", async () => {
  const model = await loadModel(
    (await tinyModel("lm", { unit: "character", hidden: 48, epochs: 6, directions: 1 })).bytes,
  );
  expect((await model.generate("Acme opened an of", { temperature: 0, maxTokens: 8 })).text).toBe("fice in ");
});
