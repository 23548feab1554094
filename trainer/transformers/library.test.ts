import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { locate, Unavailable } from "../backends/optional.ts";
import { folderOf } from "../data/testing.ts";
import { loadLibrary } from "./library.ts";

vi.mock("../backends/optional.ts", async (original) => ({ ...(await original()), locate: vi.fn() }));
afterEach(() => vi.unstubAllEnvs());

const installed = (source) => locate.mockReturnValue(join(folderOf({ "index.cjs": source }), "index.cjs"));

test("a package that is missing or broken names the command that installs it", () => {
  locate.mockImplementation(() => {
    throw new Unavailable("not installed", "");
  });
  expect(loadLibrary).toThrow('is not installed. Run "npx spanlet setup-transformers".');
  installed('throw new Error("No binding")');
  expect(loadLibrary).toThrow('does not start (No binding). Run "npx spanlet setup-transformers".');
});

test("telemetry is off before the package starts, and its log after", () => {
  vi.stubEnv("ORT_DISABLE_TELEMETRY", undefined);
  installed("module.exports = { off: process.env.ORT_DISABLE_TELEMETRY, env: {}, LogLevel: { NONE: 50 } }");
  expect(loadLibrary()).toMatchObject({ off: "1", env: { logLevel: 50 } });
});
