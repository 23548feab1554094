// The installed package, from a user's own code.

import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { chromiumPath, launchChromium } from "../worker/chromium.ts";
import { borrow, emptyFolder, installSpanlet, ROOT, sh } from "./install.ts";

const folder = emptyFolder();
const { path } = folder;
const TAGGER = join(ROOT, "test/fixtures/format-1/crf-lstm-vectors.onnx");

beforeAll(() => installSpanlet(path), 600_000);
afterAll(() => folder[Symbol.dispose]());

const bundled = (contents, options) =>
  build({
    stdin: { contents, resolveDir: path },
    bundle: true,
    format: "esm",
    write: false,
    metafile: true,
    ...options,
  });

test("the command runs a bundled model", async () => {
  const { entities } = JSON.parse(await sh('echo "Anna lives in Oslo" | npx spanlet predict ner-en', path));
  expect(entities.map(({ text }) => text)).toEqual(["Anna", "Oslo"]);
});

test.runIf(process.env.SPANLET_PACKAGE)("no optional peer is fetched", () => {
  const { peerDependencies } = JSON.parse(readFileSync(join(path, "node_modules/spanlet/package.json"), "utf8"));
  expect(Object.keys(peerDependencies).filter((name) => existsSync(join(path, "node_modules", name)))).toEqual([]);
});

test.each(["spanlet", "spanlet/edge"])(
  "%s brings in no training, no second engine and nothing of Node",
  async (name) => {
    const { metafile } = await bundled(`export * from "${name}";`, { platform: "browser" });
    expect(Object.keys(metafile.inputs).filter((file) => /tensorflow|huggingface|onnxruntime/.test(file))).toEqual([]);
  },
);

test("a program that uses every entry passes a strict tsc, and runs", async () => {
  copyFileSync(join(import.meta.dirname, "consumer.ts"), join(path, "consumer.mts"));
  borrow("@types/node", path);
  const compilerOptions = {
    target: "es2023",
    module: "nodenext",
    types: ["node"],
    strict: true,
    exactOptionalPropertyTypes: true,
    noUncheckedIndexedAccess: true,
    skipLibCheck: false,
  };
  writeFileSync(join(path, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["consumer.mts"] }));
  await sh(JSON.stringify(join(ROOT, "node_modules/.bin/tsc")), path);
  expect(JSON.parse(await sh("node consumer.mjs", path))).toEqual({
    trained: true,
    labels: ["FROM", "TO", "WHEN"],
    engines: ["simd", "onnxruntime"],
    places: ["Oslo"],
    served: 200,
    oneErrorClass: true,
  });
});

test.skipIf(!chromiumPath)("the library runs in Chromium", async () => {
  const { outputFiles } = await bundled(
    `import { loadModel } from "spanlet";
    const model = await loadModel(await (await fetch("/model.onnx")).arrayBuffer());
    document.body.append(JSON.stringify(await model.predict("Anna Berg lives in Oslo.")));`,
    { platform: "browser" },
  );
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const files = {
    "/": { contentType: "text/html", body: '<script type="module" src="/page.js"></script>' },
    "/page.js": { contentType: "text/javascript", body: outputFiles[0].text },
    "/model.onnx": { path: TAGGER },
  };
  await page.route("**", (route) => route.fulfill(files[new URL(route.request().url()).pathname] ?? { status: 404 }));
  await page.goto("http://127.0.0.1/");
  expect(JSON.parse(await page.getByText("entities").textContent()).entities).toMatchObject([
    { text: "Anna Berg", label: "PER", start: 0, end: 9 },
    { text: "Oslo", label: "LOC", start: 19, end: 23 },
  ]);
});
