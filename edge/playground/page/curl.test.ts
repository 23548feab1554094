import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { awkwardText } from "../../../test/worker/unicode.ts";
import { curlFor } from "./curl.ts";

test.skipIf(process.platform === "win32")("a shell hands curl the text as it was typed", () => {
  const texts = [
    "it's",
    "'; echo no; '",
    "$(echo no) `echo no` $HOME !! \\",
    "a\nb\u009b",
    ...fc.sample(awkwardText, { seed: 1, numRuns: 50 }),
  ];
  const commands = texts.map((text) => curlFor("http://127.0.0.1/v1/models/a", { text }, true));
  const script = `curl() { printf '%s\\n' "$5"; }\n${commands.join("\n")}`;
  const bodies = execFileSync("sh", ["-c", script], { encoding: "utf8" }).trimEnd().split("\n");
  expect(bodies.map((body) => JSON.parse(body).text)).toEqual(texts);
  expect(commands.join("")).not.toMatch(/[\u009b\u202e]/);
});
