import { expect, test } from "vitest";
import { Problems } from "../data/problems.ts";
import { checkConflicts } from "./labels.ts";

test("a conflict shows the labels that differ", () => {
  const text = "Anna met Paris";
  const labelled = (label, line) => ({
    text,
    spans: [
      { start: 0, end: 4, label: "PER" },
      { start: 9, end: 14, label },
    ],
    origin: { file: "a", line },
  });
  const problems = new Problems();
  checkConflicts([labelled("PER", 1), labelled("PER", 2), labelled("LOC", 3)], problems);
  expect(problems.findings[0].cases).toMatchObject([
    { line: 3, message: expect.stringContaining('"Paris = LOC" here, and "Paris = PER" at a:1') },
  ]);
});
