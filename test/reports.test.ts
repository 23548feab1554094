// The pages that `evaluate` and `train` write, in a browser the size of a phone.

import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { jsonl, readOne } from "../trainer/data/testing.ts";
import { evaluationPage } from "../trainer/evaluation/report/evaluation.ts";
import { evaluate } from "../trainer/evaluation/statistics/findings.ts";
import { curvesPage } from "../trainer/run/monitor/curves.ts";
import { CUES, NAMES, REQUESTS, scripted } from "./fixtures/scripted-models.ts";
import { chromiumPath, launchChromium, legibilityFaults } from "./worker/chromium.ts";

describe.skipIf(!chromiumPath)("in Chromium", () => {
  let [browser, page] = [];
  beforeAll(async () => {
    browser = await launchChromium();
    page = await browser.newPage({ viewport: { width: 360, height: 640 } });
  });
  afterAll(() => browser?.close());

  const textsOf = (selector) => page.locator(`${selector} >> visible=true`).allTextContents();

  async function showEvaluation(model, options, requirements) {
    const { examples } = await readOne("requests.jsonl", jsonl(...REQUESTS));
    const names = { model: "new.onnx", data: "requests.jsonl", baseline: "old.onnx" };
    await page.setContent(evaluationPage(await evaluate(model, examples, options), names, requirements));
  }

  test("the evaluation warns first when the labels do not match", async () => {
    await showEvaluation(scripted({ names: { Anna: ["PERSON", 1] } }));
    const { y } = await page.getByText('never gives "PER", "LOC"').boundingBox();
    expect(y).toBeLessThan((await page.locator(".figures").boundingBox()).y);
  });

  test("it marks the weakest label, and lists the mistakes of one label", async () => {
    await showEvaluation(scripted({ names: NAMES }));
    expect(await textsOf("th:has(.tag)")).toEqual(["LOC weakest"]);
    expect(await textsOf(".case mark")).toEqual(["RomeLOC", "RosePER"]);
    await page.getByLabel("PER").check();
    expect([await textsOf(".case mark"), await page.locator("summary >> visible=true").allInnerTexts()]).toEqual([
      ["RosePER"],
      ["Spurious 1"],
    ]);
    await page.getByLabel("All labels").check();
    expect(await textsOf(".case mark")).toHaveLength(2);
  });

  test("it shows both heads, the gate and the baseline, all legibly", async () => {
    const baseline = scripted({
      names: { Anna: ["PER", 1], Rome: ["LOC", 1] },
      cues: { ...CUES, ring: ["phone", 1], eggs: ["shop", 1] },
    });
    const requirements = [true, false].map((met) => ({
      key: "f1",
      relation: ">=",
      bound: met ? 0.5 : 0.9,
      value: 0.8,
      met,
    }));
    await showEvaluation(scripted({ names: NAMES, cues: CUES }), { baseline }, requirements);
    expect(await textsOf(".figures div")).toContain("Wholly right50.0015.00 to 85.00");
    expect(await textsOf(".callout strong")).toEqual(["Requirement met:", "Requirement failed:", "Gone:"]);
    expect(await textsOf("h2")).toEqual(
      expect.arrayContaining(["Compared with old.onnx", "Classes: scores by threshold"]),
    );
    expect(await textsOf('details:has-text("got worse") cite')).toEqual([
      expect.stringMatching(/:4$/),
      expect.stringMatching(/:2$/),
    ]);
    expect(await textsOf('details:has-text("got worse") mark.bad')).toEqual(["book", "RosePER"]);
    expect(await legibilityFaults(page)).toEqual([]);
  });

  const history = {
    steps: [10, 20, 30].map((step) => ({ step, loss: 1 / step, learningRate: 0.01, tokensPerSecond: 900 })),
    epochs: [0.05, 0.955, 0.95].map((f1, i) => ({ epoch: i + 1, step: 10 * (i + 1), scores: { f1 } })),
  };

  test("the curves mark the kept epoch, say why training ended, and have axes that cover them", async () => {
    const report = { headlines: [["Dev F1", "95.50"]], tables: [[["Dev"], ["f1"]]] };
    await page.setContent(
      curvesPage("Training", history, { ending: "stalled", step: 30, epochs: 20, patience: 1 }, report),
    );
    expect((await textsOf(".note"))[0]).toMatch(/stopped early, after epoch 3 of 20.*holds epoch 2/);
    const [marker, x, y] = await Promise.all(
      [".marker", ".x", ".y"].map((part) => textsOf(`svg[aria-label^="Dev F1"] ${part} text`)),
    );
    expect([marker, x, y.at(-1)]).toEqual([["kept: epoch 2"], ["1", "2", "3"], "100"]);
    expect(await legibilityFaults(page)).toEqual([]);
  });

  test.each([
    [undefined, "has not finished"],
    ["finished", "full schedule of 3 epochs"],
    ["interrupted", "--resume"],
    ["diverged", "NaN"],
  ])("a run that is %s says so, and claims no kept epoch before it has a file", async (ending, words) => {
    await page.setContent(curvesPage("Training", history, ending && { ending, step: 30, epochs: 3, patience: 5 }));
    expect((await textsOf(".note"))[0]).toContain(words);
    expect(await textsOf(".marker text")).toEqual(["best: epoch 2", "best: epoch 2"]);
  });
});
