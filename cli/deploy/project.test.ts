import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { shellIn } from "../../test/fixtures/shell.ts";
import { folderOf } from "../../trainer/data/testing.ts";
import { wranglerFor, writeProject } from "./project.ts";

const TAGGER = readFileSync(join(import.meta.dirname, "../../test/fixtures/format-1/crf-lstm-vectors.onnx"));

/** With Spanlet among its dependencies, a project needs no tarball, which takes a second to make. */
const INSTALLED = JSON.stringify({ scripts: { start: "mine" }, devDependencies: { spanlet: "git+file:///somewhere" } });

const read = (...path) => readFileSync(join(...path), "utf8");

test("a folder keeps its own settings and models, and a second run changes nothing", async () => {
  const folder = folderOf({ "package.json": INSTALLED, ".gitignore": "secrets\n*.run/\n", "models/mine.onnx": TAGGER });
  const files = await writeProject(folder, []);
  expect(files).toEqual(["worker.ts", "wrangler.toml", "package.json", ".gitignore"]);
  expect(JSON.parse(read(folder, "package.json"))).toEqual({
    scripts: { start: "mine", "build:worker": "spanlet build" },
    devDependencies: { spanlet: "git+file:///somewhere", wrangler: expect.any(String) },
  });
  expect(read(folder, ".gitignore").match(/secrets|\*\.run|\.dev\.vars/g)).toEqual(["secrets", "*.run", ".dev.vars"]);
  const before = files.map((file) => read(folder, file));
  await writeProject(folder, []);
  expect(files.map((file) => read(folder, file))).toEqual(before);
});

test("each worker gets a name that Cloudflare takes, rate limits of its own, and no preview URLs", async () => {
  const names = ['My "API" $1', "模型"];
  const folder = folderOf(Object.fromEntries(names.map((name) => [`${name}/package.json`, INSTALLED])));
  for (const name of names) await writeProject(join(folder, name), []);
  const settings = names.map((name) => parse(read(folder, name, "wrangler.toml")));
  expect(settings.map(({ name }) => name)).toEqual(["my-api-1", "spanlet"]);
  expect(settings.map(({ preview_urls }) => preview_urls)).toEqual([false, false]);
  expect(new Set(settings.flatMap(({ ratelimits }) => ratelimits.map((one) => one.namespace_id))).size).toBe(4);
  expect(readdirSync(join(folder, names[0], "models"))).toEqual(["ner-en.md", "ner-en.onnx"]);
});

test("wrangler is a current one wherever Node can run that", () => {
  const current = ["20.20.2", "22.18.0", "22.19.0", "24.1.0"].map((node) => wranglerFor(node).startsWith("^"));
  expect(current).toEqual([false, false, true, true]);
});

test("a model comes with its rules and its card", async () => {
  const folder = folderOf({
    "api/package.json": INSTALLED,
    "a.onnx": TAGGER,
    "a.md": "CC BY-SA 4.0",
    "a.rules.jsonl": '{"label": "X", "pattern": "x"}',
  });
  await writeProject(join(folder, "api"), [join(folder, "a.onnx")]);
  expect(readdirSync(join(folder, "api/models"))).toEqual(["a.md", "a.onnx", "a.rules.jsonl"]);
  expect(read(folder, "api/models/a.md")).toBe("CC BY-SA 4.0");
});

test("a project that does not fit on the disk replaces no file", async () => {
  const { run, text, list } = shellIn({ "package.json": INSTALLED, "worker.ts": "old", "models/ner-en.onnx": "old" });
  // The limit is in kilobytes. It cuts the model's write short, as a full disk does.
  const result = await run("ulimit -f 100; spanlet init --worker . ner-en --force");
  expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(/Cannot write .*ner-en\.onnx/) });
  expect([text("worker.ts"), text("models/ner-en.onnx"), list("models")]).toEqual(["old", "old", ["ner-en.onnx"]]);
  expect(list()).not.toContain("wrangler.toml");
});

test.each([
  [{ "api/wrangler.toml": "mine" }, [], /wrangler\.toml exists.*--force/],
  [{ "api/models/a.onnx": "another", "a.onnx": TAGGER }, ["a.onnx"], /a\.onnx exists/],
  [{ "api/package.json": "{" }, [], /package\.json is not JSON/],
  [{ "api/note": "", "a.onnx": "text" }, ["a.onnx"], /a\.onnx is not a Spanlet model/],
  [{ "api/note": "", "a b.onnx": TAGGER }, ["a b.onnx"], /goes into a URL/],
  [{ "api/note": "", "a.onnx": TAGGER, "b/a.onnx": TAGGER }, ["a.onnx", "b/a.onnx"], /Two of the models/],
])("a mistake leaves the folder as it was (%#)", async (files, models, message) => {
  const folder = folderOf(files);
  const before = readdirSync(folder, { recursive: true });
  await expect(
    writeProject(
      join(folder, "api"),
      models.map((model) => join(folder, model)),
    ),
  ).rejects.toThrow(message);
  expect(readdirSync(folder, { recursive: true })).toEqual(before);
});
