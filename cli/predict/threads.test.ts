import { expect, test } from "vitest";
import { shellIn } from "../../test/fixtures/shell.ts";

/** Over a megabyte, though mostly spaces, so that it is quick to tag. */
const LINES = Array.from({ length: 3000 }, (_, i) => `${" ".repeat(i % 900)}Anna Berg flew to Oslo ${i} times.\n`).join(
  "",
);

test("threads give the same output as one does, from a file and from a pipe", async () => {
  const shell = shellIn({ "large.txt": LINES });
  const { code, stdout, stderr } = await shell.run(`
    spanlet predict ner-en large.txt --threads 1 --out one.jsonl &&
    spanlet predict ner-en large.txt --threads 3 | cmp - one.jsonl &&
    cat large.txt | spanlet predict ner-en --threads 2 | cmp - one.jsonl && wc -l < one.jsonl`);
  expect({ code, stderr, lines: Number(stdout) }).toEqual({ code: 0, stderr: "", lines: 3000 });
});

test("a mistake that a thread meets is the user's, and leaves no file", async () => {
  const shell = shellIn({ "large.txt": LINES });
  const { code, stderr } = await shell.run("spanlet predict ner-en large.txt --threads 2 --abstain --out none.jsonl");
  expect(code).toBe(2);
  expect(stderr).toMatch(/^error: .*abstain.*\n$/);
  expect(shell.list()).not.toContain("none.jsonl");
});
