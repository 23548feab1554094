// Every route with a model that has both heads and nests, whose answers are written here.

import { describe, expect, test } from "vitest";
import { summaryOf } from "../../cli/serve/catalog.ts";
import { refused } from "../../shared/heads/classes/answers.ts";
import { models, OPEN, post } from "../../test/worker/app.ts";
import { createApp } from "../index.ts";

const text = "Oslo Bank opens";
const entities = [
  { text: "Oslo Bank", label: "ORG", start: 0, end: 9, score: 0.9 },
  { text: "Oslo", label: "LOC", start: 0, end: 4, score: 0.6 },
];
const labels = [
  { label: "news", score: 0.7 },
  { label: "chat", score: 0.3 },
];
const DETAILS = { tokenScores: [1, 1, 1], tokenOffsets: JSON.parse("[[0, 4], [5, 9], [10, 15]]") };
const TAGS = { tags: ["B-ORG", "I-ORG", "O"], innerTags: [["B-LOC", "O", "O"]] };

async function predictMany(inputs, { abstain, details } = {}) {
  return inputs.map((input) => {
    const answer = { ...labels[0], labels, entities, ...(details && DETAILS), ...(input.tokens && TAGS) };
    return abstain ? refused(answer) : answer;
  });
}
const facts = { labels: ["LOC", "ORG"], classes: ["chat", "news"], nested: true, canAbstain: true };
const model = { task: "ner", engine: "simd", scores: {}, ...facts, predictMany };
const app = createApp({
  models: [...models, { summary: await summaryOf("both", model, []), open: async () => model }],
});
const ask = async (path, body) =>
  (await app.request(path, body && { method: "POST", body: JSON.stringify(body) }, OPEN)).json();

describe("/v1", () => {
  test("describes the model", async () => {
    expect(await ask("/v1/models/both")).toMatchObject({ classes: facts.classes, nested: true, can_abstain: true });
  });

  test("gives the class beside the entities, and tags for each depth", async () => {
    const reply = { model: "both", offsets: "utf16", label: "news", score: 0.7, labels, entities };
    expect(await ask("/v1/models/both", { text })).toEqual(reply);
    const tagged = { ...reply, tags: TAGS.tags, inner_tags: TAGS.innerTags };
    expect(await ask("/v1/models/both", { tokens: text.split(" ") })).toEqual(tagged);
  });

  test("a classifier gives no label below min_score", async () => {
    const labelAt = async (min_score) =>
      (await post("/v1/models/classifier", { text: "the film", min_score })).body.label;
    expect([await labelAt(0.1), await labelAt(1)]).toEqual([expect.any(String), null]);
  });

  test("abstain and min_score reach both heads", async () => {
    expect(await ask("/v1/models/both", { text, abstain: true })).toMatchObject({ label: null, labels, entities });
    expect(await ask("/v1/models/both", { text, min_score: 0.8 })).toMatchObject({
      label: null,
      entities: [entities[0]],
    });
  });

  test("a tagger with no classes cannot abstain", async () => {
    const { status, body } = await post("/v1/models/tagger", { text, abstain: true });
    expect([status, body.error]).toEqual([422, expect.stringContaining("is for a classifier")]);
  });
});

describe("Hugging Face's routes", () => {
  test.each([
    [{}, ["ORG"]],
    [{ ignore_labels: ["O", "ORG"] }, ["LOC"]],
    [{ ignore_labels: [] }, ["ORG", "O"]],
    [{ aggregation_strategy: "none" }, ["B-ORG", "I-ORG"]],
  ])("give no overlaps with %j", async (parameters, found) => {
    const elements = await ask("/hf/both", { inputs: text, parameters });
    expect(elements.map((one) => one.entity ?? one.entity_group)).toEqual(found);
  });

  test("give the classes at a URL of their own", async () => {
    expect(await ask("/hf/both/text-classification", { inputs: text })).toEqual([labels]);
    expect((await ask("/hf/tagger/text-classification", { inputs: text })).error).toMatch(/has no classes/);
  });
});

describe("Label Studio", () => {
  const LABELS = '<Labels name="a" toName="t" value="$o"/>';
  const CHOICES = '<Choices name="b" toName="t" value="$o"/>';

  test.each([
    [LABELS + CHOICES, ["ORG", "LOC", "news"], 0.7],
    [LABELS + CHOICES.replace("/>", ' perRegion="true"/>'), ["ORG", "LOC"], 0.75],
    [CHOICES, ["news"], 0.7],
  ])("fills the controls of %s", async (controls, found, score) => {
    const label_config = `<View>${controls}<Text name="t" value="$text"/></View>`;
    const [prediction] = (await ask("/label-studio/both/predict", { tasks: [{ data: { text } }], label_config }))
      .results;
    expect(prediction.result.flatMap(({ value }) => value.labels ?? value.choices)).toEqual(found);
    expect(new Set(prediction.result.map(({ id }) => id)).size).toBe(found.length);
    expect(prediction.score).toBe(score);
  });
});
