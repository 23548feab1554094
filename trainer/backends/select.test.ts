import * as tf from "@tensorflow/tfjs-core";
import { afterEach, expect, test, vi } from "vitest";
import { SpanletError } from "../../shared/errors.ts";
import { Unavailable } from "./optional.ts";
import { STARTERS, selectBackend } from "./select.ts";
import { isSoftware } from "./webgpu/index.ts";

afterEach(() => vi.unstubAllEnvs());

/** A backend that is wasm under another name, with some of its operations changed. */
const disguised =
  (name, change = () => ({})) =>
  async () => {
    const { ops } = await STARTERS.wasm(false);
    return { ops: { ...ops, name, ...change(ops) }, device: "Card" };
  };

const failing = (error) => () => Promise.reject(error);
const absent = failing(new Unavailable("not installed", "Install it."));
const inexact = disguised("tensorflow", (ops) => ({ crfLoss: (...given) => tf.mul(ops.crfLoss(...given), 1.001) }));

test.each([
  {
    starters: { tensorflow: disguised("tensorflow"), webgpu: disguised("webgpu") },
    line: /^tensorflow on Card \(the first working GPU\)$/,
  },
  {
    starters: { tensorflow: failing(new Error("driver too old.\nat native code")), webgpu: disguised("webgpu") },
    line: /^webgpu on Card \(the first working GPU; tensorflow: driver too old\)$/,
  },
  {
    starters: { tensorflow: inexact, webgpu: absent },
    line: /^wasm on the CPU \(no GPU to use; tensorflow: wrong results on Card: in its CRF loss, .*; webgpu: not installed\)$/,
  },
])("auto says what it took and why: $line", async ({ starters, line }) => {
  const { ops, description } = await selectBackend("auto", { ...STARTERS, ...starters });
  expect(description).toMatch(line);
  expect(description.split(" ")[0]).toBe(ops.name);
});

test("only auto insists on a GPU", async () => {
  const tensorflow = vi.fn(disguised("tensorflow"));
  for (const name of ["auto", "tensorflow"]) await selectBackend(name, { ...STARTERS, tensorflow });
  expect(tensorflow.mock.calls).toEqual([[true], [false]]);
});

test("a named backend that fails its self-check is an error", async () => {
  const selecting = selectBackend("tensorflow", { ...STARTERS, tensorflow: inexact });
  await expect(selecting).rejects.toThrow(
    /^The tensorflow backend cannot start: wrong results .* another --backend\.$/,
  );
  await expect(selecting).rejects.toBeInstanceOf(SpanletError);
});

test.each(["tensorflow", "webgpu"])(
  "%s, when it is not installed, names the command that installs it",
  async (name) => {
    vi.stubEnv("SPANLET_HOME", import.meta.dirname);
    await expect(selectBackend(name)).rejects.toThrow(`not installed. Run "npx spanlet setup-gpu ${name}".`);
  },
);

test.each([
  { info: { vendor: "mesa", device: "llvmpipe-llvm-20-256-bits-" }, software: true },
  { info: { vendor: "google", architecture: "swiftshader" }, software: true },
  { info: { vendor: "microsoft", description: "Microsoft Basic Render Driver" }, software: true },
  { info: { vendor: "unknown", isFallbackAdapter: true }, software: true },
  { info: { vendor: "nvidia", architecture: "hopper", device: "nvidia-h100" }, software: false },
  { info: { vendor: "amd", description: "radv: Mesa 25.0 (LLVM 19)" }, software: false },
  { info: { vendor: "apple", architecture: "metal-3", isFallbackAdapter: false }, software: false },
])("$info is software: $software", ({ info, software }) => {
  expect(isSoftware(info)).toBe(software);
});
