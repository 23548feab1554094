// The commands of the README and the tutorial, as a reader would type them.

import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { emptyFolder, ROOT } from "./install.ts";
import { blocksOf, follow } from "./reader.ts";

const WITH_INSTALLS = 600_000;

const outputOf = (outputs, command) => [...outputs].find(([line]) => line.includes(command))[1];

test("the README's first screen gives its reply", async () => {
  const blocks = blocksOf("README.md", "Spanlet");
  expect(blocks.map(({ language }) => language)).toEqual(["sh", "sh", "json"]);
  await follow(blocks, ROOT);
});

test("the README leads from a user's file to a deployment", { timeout: WITH_INSTALLS }, async () => {
  using folder = emptyFolder();
  copyFileSync(join(ROOT, "examples/trips.jsonl"), join(folder.path, "labelled.jsonl"));
  const outputs = await follow(blocksOf("README.md", "Your own model"), folder.path);
  expect(outputOf(outputs, "wrangler deploy")).toMatch(/mine: ner, on simd.*Total Upload/s);
  expect(outputOf(outputs, "wrangler deploy")).not.toContain("ner-en");
});

test("the tutorial works", { timeout: WITH_INSTALLS }, async () => {
  using folder = emptyFolder();
  const outputs = await follow(blocksOf("docs/tutorial.md"), folder.path);
  expect(outputOf(outputs, "spanlet check")).toContain("No problems found.");
  expect(Number(/^F1 ([\d.]+)/m.exec(outputOf(outputs, "spanlet evaluate"))[1])).toBeGreaterThan(75);
  expect(outputOf(outputs, "wrangler deploy")).toMatch(/trips: ner, on simd.*Total Upload/s);
});
