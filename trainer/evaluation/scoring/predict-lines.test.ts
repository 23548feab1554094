import { expect, test } from "vitest";
import { predictLines } from "./predict-lines.ts";

const entities = [
  { text: "Oslo Bank", label: "ORG", start: 0, end: 9, score: 1 },
  { text: "Oslo", label: "LOC", start: 0, end: 4, score: 1 },
];
const tags = ["B-ORG", "I-ORG"];
const nested = { task: "ner", predictMany: async () => [{ entities, tags, innerTags: [["B-LOC", "O"]] }] };

async function firstLine(to) {
  const texts = [{ text: "Oslo Bank", tokens: ["Oslo", "Bank"] }];
  return (await predictLines(nested, [texts], { to, offsets: "utf16", scheme: "iob2" }).next()).value;
}

test("nested entities are written as the API names them, and in CoNLL by the outermost", async () => {
  expect(JSON.parse(await firstLine("jsonl"))).toEqual({
    offsets: "utf16",
    entities,
    tags,
    inner_tags: [["B-LOC", "O"]],
  });
  expect(await firstLine("conll")).toBe("Oslo\tB-ORG\nBank\tI-ORG\n\n");
});
