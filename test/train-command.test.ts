import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { tinyData, tinyModel } from "./fixtures/tiny-models.ts";

const RECIPE = `data = "train.conll"
dev = ["dev.conll"]
out = "tiny.onnx"
vectors = "none"
backend = "wasm"
threads = 1
hidden = 16
learning-rate = 0.03
`;

function project(recipe = RECIPE) {
  const made = tinyData("ner");
  writeFileSync(join(made.folder, "recipe.toml"), recipe);
  return { ...made, recipe: join(made.folder, "recipe.toml"), run: join(made.folder, "tiny.run") };
}

function start(...args) {
  const child = spawn(process.execPath, [resolve("bin/spanlet.js"), ...args]);
  const seen = { stdout: "", stderr: "" };
  for (const name of Object.keys(seen)) {
    child[name].on("data", (text) => {
      seen[name] += text;
    });
  }
  const until = async (condition) => {
    while (!condition() && child.exitCode === null) await setTimeout(10);
  };
  return { child, seen, until, ended: once(child, "close").then(([code]) => ({ code, ...seen })) };
}

test("a recipe trains, flags override it, and the run can be watched", async () => {
  const { recipe, out, run } = project(`${RECIPE}epochs = 9`);
  const { code, stdout, stderr } = await start("train", recipe, "--epochs", "2").ended;
  expect(code).toBe(0);
  expect(stderr).toMatch(/epoch 2\/2 .* tokens\/s .* left/);
  expect(stdout).toMatch(/Dev +float +int8\nf1 +[\d.]+ +[\d.]+/);
  expect(existsSync(out)).toBe(true);
  expect(readFileSync(join(run, "report.html"), "utf8")).toMatch(/Dev F1 by epoch.*<polyline/s);
  const events = readdirSync(run).find((name) => name.includes("tfevents"));
  expect(readFileSync(join(run, events), "latin1").match(/dev\/f1/g)).toHaveLength(2);
});

test("Ctrl-C saves, a kill loses nothing that matters, and the resumed run gives the same bytes", async () => {
  const [alone, { recipe, out, run }] = [project(), project()];
  const flags = ["--epochs", "12", "--patience", "12", "--threads", "2"];
  const finished = start("train", alone.recipe, ...flags).ended;

  const first = start("train", recipe, ...flags);
  await first.until(() => first.seen.stderr.includes("epoch  1/"));
  first.child.kill("SIGINT");
  expect(await first.ended).toMatchObject({ code: 130, stderr: expect.stringContaining("--resume") });
  expect([existsSync(out), existsSync(join(run, "checkpoint"))]).toEqual([false, true]);

  const second = start("train", recipe, ...flags, "--resume");
  await second.until(() => second.seen.stderr.includes("dev f1"));
  second.child.kill("SIGKILL");
  await second.ended;

  expect(await start("train", recipe, ...flags, "--resume").ended).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("resuming"),
  });
  await finished;
  expect(readFileSync(out).equals(readFileSync(alone.out))).toBe(true);
});

test("pretrain goes on from a model of any size", async () => {
  const [{ path }, { data, out }] = [await tinyModel("ner", { epochs: 1 }), tinyData("lm")];
  const { code, stdout } = await start(
    "pretrain",
    data,
    "--from",
    path,
    "--out",
    out,
    "--epochs",
    "1",
    "--backend",
    "wasm",
  ).ended;
  expect([code, stdout]).toEqual([0, expect.stringContaining("perplexity")]);
});

test.each([
  [`${RECIPE}epoch = 2`, [], '"epoch" is not a setting'],
  [`${RECIPE}epochs = "many"`, [], 'recipe.toml: epochs cannot be "many"'],
  [`${RECIPE}epochs = = 2`, [], "recipe.toml:9:"],
  [RECIPE, ["--cell", "rnn"], '--cell cannot be "rnn"'],
  ['data = "train.conll"', [], "--out is required"],
  [RECIPE, ["--out", "train.conll"], "must end in .onnx"],
])("a mistake exits 2 with its cause and no stack: %j %j", async (text, flags, message) => {
  const { code, stderr } = await start("train", project(text).recipe, ...flags).ended;
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toMatch(/\n +at /);
});
