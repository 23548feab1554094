// The commands of the README and the tutorial, as a reader would type them.

import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { emptyFolder, ROOT } from "./install.ts";
import { blocksOf, follow, start } from "./reader.ts";

const WITH_INSTALLS = 600_000;

const outputOf = (outputs, command) => [...outputs].find(([line]) => line.includes(command))[1];

test("the README's first screen gives its reply", async () => {
  const blocks = blocksOf("README.md", "Spanlet");
  expect(blocks.map(({ language }) => language)).toEqual(["sh", "sh", "json"]);
  await follow(blocks, ROOT);
});

test("the README leads from a user's file to a worker that another worker calls", {
  timeout: WITH_INSTALLS,
}, async () => {
  using folder = emptyFolder();
  const [project, caller] = ["nlp", "caller"].map((name) => join(folder.path, name));
  for (const path of [project, caller]) mkdirSync(path);
  copyFileSync(join(ROOT, "examples/trips.jsonl"), join(project, "labelled.jsonl"));
  const [binding, code] = blocksOf("README.md", "Call it from another worker");
  const settings = 'name = "caller"\nmain = "worker.js"\ncompatibility_date = "2026-04-26"\ndev.ip = "127.0.0.1"\n';
  writeFileSync(join(caller, "wrangler.toml"), settings + binding.text);
  writeFileSync(join(caller, "worker.js"), code.text);

  let reply: unknown;
  const outputs = await follow(blocksOf("README.md", "Train your own model"), project, async () => {
    const server = await start(`${JSON.stringify(join(project, "node_modules/.bin/wrangler"))} dev`, caller);
    onTestFinished(() => void server.stop());
    const body = "A ticket from Leeds to Bristol";
    reply = await (await fetch(`http://${server.address}`, { method: "POST", body })).json();
  });
  expect(reply).toMatchObject({ label: "book", entities: [{ text: "Leeds" }, { text: "Bristol" }] });
  expect(outputOf(outputs, "wrangler deploy")).toMatch(/mine: ner, on simd.*Total Upload/s);
  expect(outputOf(outputs, "wrangler deploy")).not.toContain("ner-en");
});

test("the README's redaction gives its text", async () => {
  const blocks = blocksOf("README.md", "Redact personal data");
  expect(blocks.map(({ language }) => language)).toEqual(["sh", "text"]);
  await follow(blocks, ROOT);
});

test("the tutorial works", { timeout: WITH_INSTALLS }, async () => {
  using folder = emptyFolder();
  const outputs = await follow(blocksOf("docs/tutorial.md"), folder.path);
  expect(outputOf(outputs, "spanlet check")).toContain("No problems found.");
  expect(Number(/^F1 ([\d.]+)/m.exec(outputOf(outputs, "spanlet evaluate"))[1])).toBeGreaterThan(75);
  expect(outputOf(outputs, "wrangler deploy")).toMatch(/trips: ner, on simd.*Total Upload/s);
});
