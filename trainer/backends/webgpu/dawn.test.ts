import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { importDawn } from "./dawn.ts";

test.runIf(process.platform === "linux")("a system that is too old is told what the library needs", async () => {
  const home = mkdtempSync(join(tmpdir(), "spanlet-"));
  mkdirSync(join(home, "node_modules/webgpu"), { recursive: true });
  writeFileSync(join(home, "node_modules/webgpu/index.js"), 'throw new Error("version GLIBC_2.34 not found");');
  vi.stubEnv("SPANLET_HOME", home);
  onTestFinished(() => vi.unstubAllEnvs());
  await expect(importDawn()).rejects.toThrow(/not found\. It needs glibc 2\.34 and GLIBCXX 3\.4\.30/);
});
