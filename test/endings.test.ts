import { describe, expect, test } from "vitest";
import { shellIn, TRAIN } from "./fixtures/shell.ts";

const heapOf = (megabytes) => `export NODE_OPTIONS=--max-old-space-size=${megabytes};`;

describe.each([
  ["in one process", ""],
  ["under the supervisor", heapOf(256)],
])("training %s", (_, setUp) => {
  const long = `${setUp} exec ${TRAIN} --epochs 5000 --patience 5000 --out m.onnx`;

  test("finishes when the reader of its log has left", async () => {
    const { run, list } = shellIn();
    expect((await run(`${setUp} set -o pipefail; ${TRAIN} --epochs 2 --out m.onnx 2>&1 | head -1`)).code).toBe(0);
    expect(list()).toContain("m.onnx");
  });

  test("saves a checkpoint on a hang-up", async () => {
    const { start, list } = shellIn();
    const { child, printed, ended } = start(long);
    await printed(" 1/5000");
    child.kill("SIGHUP");
    expect(await ended).toMatchObject({ code: 130, stderr: expect.stringContaining("--resume") });
    expect(list("m.run")).toContain("checkpoint");
  });

  test("stops when it is killed", async () => {
    const { start, list } = shellIn();
    const { child, printed, ended } = start(long);
    await printed(" 1/5000");
    child.kill("SIGKILL");
    // The run has ended only once no process holds its standard output.
    expect((await ended).signal).toBe("SIGKILL");
    expect(list()).not.toContain("m.onnx");
  });
});

test("redacting a pipe saves its mapping on a hang-up", async () => {
  const { start, run } = shellIn();
  const { child, printed, ended } = start("exec spanlet redact --mapping keys.json >&2");
  child.stdin.write("Write to anna@example.org\n");
  await printed("[EMAIL_1]");
  child.kill("SIGHUP");
  expect((await ended).signal).toBe("SIGHUP");
  expect((await run("cat keys.json")).stdout).toContain("anna@example.org");
});

test("a supervised command reads its standard input and other descriptors, and keeps its exit status", async () => {
  const { run } = shellIn();
  const { stdout } = await run(`${heapOf(256)} spanlet convert - /dev/fd/5 < data.jsonl 5< <(cat data.jsonl) | wc -l`);
  expect(Number(stdout)).toBe(330);
  expect(await run(`${heapOf(256)} spanlet convert absent`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("absent"),
  });
});

const words = (count) => Array.from({ length: count }, (_, i) => `w${i.toString(36)}`);

test.each([
  ["reading", `${words(20).join(" ")} `.repeat(10_000).concat("\n").repeat(80), "convert big.txt --out out.jsonl"],
  [
    "training",
    words(600_000).reduce((text, word, i) => text + word + (i % 200 === 199 ? "\n" : " "), ""),
    "train big.txt --dev data.jsonl --task lm --backend wasm --out m.onnx",
  ],
])("running out of heap in %s gives advice and no crash report", async (_, text, line) => {
  const { code, stderr } = await shellIn({ "big.txt": text }).run(`ulimit -c 0; ${heapOf(48)} spanlet ${line}`);
  expect([code, stderr]).toEqual([2, expect.stringContaining("set NODE_OPTIONS=--max-old-space-size=")]);
  expect(stderr).not.toMatch(/FATAL|GCs/);
});
