import { cpSync, mkdtempSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { checkModels } from "../../cli/deploy/check-models.ts";
import { describeFit, fitOf } from "../../cli/deploy/fit.ts";
import { writeDeployment } from "../../cli/deploy/write-deployment.ts";
import { createApp } from "../../edge/index.ts";
import { CACHED_TOKENS } from "../../shared/engines/simd/index.ts";
import { openModel } from "../../trainer/loading/open-model.ts";
import { OPEN, models as served } from "./app.ts";
import { tinyModels } from "./served.ts";
import { bundleWorker, startWorker } from "./workerd.ts";

const models = await tinyModels();
const tagger = readFileSync(join(models, "tagger.onnx"));
const scratch = () => mkdtempSync(join(tmpdir(), "spanlet-"));

function folderWith(file, content) {
  const folder = scratch();
  cpSync(models, folder, { recursive: true });
  writeFileSync(join(folder, file), content);
  return folder;
}

const flipped = (...places) => tagger.map((byte, i) => (places.includes(i) ? byte ^ 1 : byte));

test.each([
  ["bad.onnx", "", /bad\.onnx is empty/],
  ["bad.onnx", "version https://git-lfs.github.com/spec/v1", /bad\.onnx is not a Spanlet model/],
  ["bad.onnx", tagger.subarray(0, 9000), /bad\.onnx is truncated/],
  ["bad.onnx", flipped(tagger.length >> 1), /bad\.onnx is damaged/],
  ["bad.onnx", flipped(tagger.indexOf("Gather")), /bad\.onnx is damaged: its content/],
  ["bad.onnx", flipped(tagger.indexOf("Gather"), tagger.indexOf("crc32")), /bad\.onnx is damaged: it does not run/],
  ["my model.onnx", tagger, /my model\.onnx goes into a URL/],
  ["tagger.rules.jsonl", "\n{", /tagger\.rules\.jsonl:2: this is not JSON/],
  ["tagger.rules.jsonl", Buffer.from('"Malmö"', "latin1"), /tagger\.rules\.jsonl is not in UTF-8/],
  ["taggr.rules.jsonl", "", /taggr\.rules\.jsonl belongs to no model/],
  ["classifier.rules.jsonl", "", /classifier\.rules\.jsonl adds entities/],
])("a bad %s is refused by name (%#)", async (file, content, message) => {
  await expect(checkModels(folderWith(file, content), [])).rejects.toThrow(message);
});

test("wrangler stops at a corrupt file", async () => {
  const failure = await bundleWorker({ models: folderWith("bad.onnx", flipped(tagger.length >> 1)) }).catch(
    (error) => error,
  );
  expect(failure.stdout + failure.stderr).toMatch(/bad\.onnx is damaged/);
  expect(failure.stdout).not.toContain("Total Upload");
});

test("only the models named go out, with only the code that they need", async () => {
  const out = scratch();
  const written = async (...names) => {
    await writeDeployment(await checkModels(models, names), out);
    return readFileSync(join(out, "models.js"), "utf8");
  };
  expect(await written("ruled")).toMatch(/ruledTagger.*await warmUp/s);
  expect(await written("ruled")).not.toContain("parts/recognisers");
  expect(await written("tagger", "writer")).not.toMatch(/ruled|regex|recognisers|onnxruntime/);
  expect(readdirSync(out).sort()).toEqual(["models.d.ts", "models.js", "tensors.bin"]);
  await expect(written("other")).rejects.toThrow(/"other".*classifier, ruled, tagger, writer/);
  await expect(checkModels(scratch(), [])).rejects.toThrow(/holds no \.onnx file/);
});

test("recognisers are bundled for the rules that name one, and run in workerd", async () => {
  const folder = folderWith("tagger.rules.jsonl", '{"recogniser": "iban", "label": "IBAN"}');
  const worker = await startWorker(await bundleWorker({ models: folder }), { vars: { PUBLIC: "true" } });
  onTestFinished(worker.stop);
  const body = JSON.stringify({ text: "Pay to DE89 3704 0044 0532 0130 00 now", redact: ["IBAN"] });
  const reply = await fetch(`${worker.url}/v1/models/tagger`, { method: "POST", body });
  expect((await reply.json()).redacted).toBe("Pay to [IBAN] now");
});

describe("fitting a worker", async () => {
  const MB = 2 ** 20;
  const [one] = await checkModels(models, ["tagger"]);
  /** A model that onnxruntime serves, and that so shares nothing. */
  const sized = (file, memory, name = "tagger", isOptional = false) => ({
    summary: { name, engine: "onnxruntime" },
    file: { bytes: { length: file * MB } },
    memory: memory * MB,
    isOptional,
  });

  test("a large set lowers the limit on a body, and one that still will not fit is refused", async () => {
    expect(one.memory).toBeGreaterThan(0);
    const [small, large] = [await fitOf([sized(8, 5), sized(8, 5)]), await fitOf([sized(20, 21), sized(20, 21)])];
    expect([small.memory, small.defaults]).toEqual([98 * MB, {}]);
    expect([large.memory, large.defaults]).toEqual([127.75 * MB, { MAX_BODY_BYTES: (9 * MB) / 16 }]);
    await expect(fitOf([sized(20, 38), sized(20, 38)])).rejects.toThrow(
      /not fit.*memory.*tagger 58\.0 MB.*SPANLET_MODELS/,
    );
    await expect(fitOf([sized(70, 1)])).rejects.toThrow(/a bundle of 86\.0 MB/);
  });

  test("the token caches shrink before the limit on a body does", async () => {
    const [roomy, tight] = [await fitOf([one]), await fitOf([{ ...one, memory: 55.5 * MB }])];
    expect([roomy.cachedTokens, tight.cachedTokens, tight.defaults]).toEqual([
      CACHED_TOKENS.default,
      CACHED_TOKENS.least,
      {},
    ]);
  });

  test("optional models are left out, the last first, and only if there is no room for them", async () => {
    const spare = ["a", "b", "c"].map((name) => sized(10, 20, name, true));
    expect((await fitOf([sized(1, 1), ...spare])).leftOut).toEqual([]);
    const fit = await fitOf([sized(20, 40), ...spare]);
    expect(fit.models.map(({ summary }) => summary.name)).toEqual(["tagger", "a"]);
    expect(describeFit(fit)).toMatch(/Left out for lack of room: b, c\..*SPANLET_MODELS=b,c/);
  });

  test("a user's model is not optional, whatever its name", async () => {
    expect((await checkModels(folderWith("pii-en.onnx", tagger), [])).filter((one) => one.isOptional)).toEqual([]);
  });
});

test("the build's limit holds unless the worker is given its own", async () => {
  const app = createApp({ models: served, defaults: { MAX_BODY_BYTES: 500 } });
  const request = { method: "POST", body: JSON.stringify({ text: "Anna".padEnd(700) }) };
  const statusWith = async (env) => (await app.request("/v1/models/tagger", request, { ...OPEN, ...env })).status;
  expect([await statusWith({}), await statusWith({ MAX_BODY_BYTES: "900" })]).toEqual([413, 200]);
});

test("the command line follows the rules beside a model too", async () => {
  using _ = vi.spyOn(console, "error").mockImplementation(() => {});
  const folder = folderWith("note.txt", "");
  const found = async () =>
    (await (await openModel(join(folder, "ruled.onnx"))).predict("ORD-1234")).entities.map(({ label }) => label);
  expect(await found()).toEqual(["ORDER"]);
  renameSync(join(folder, "ruled.rules.jsonl"), join(folder, "note.txt"));
  expect(await found()).not.toContain("ORDER");
});
