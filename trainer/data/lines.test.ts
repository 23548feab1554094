import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LONGEST_LINE, linesOf, readLines } from "./lines.ts";
import { folderOf, readOne } from "./testing.ts";
import { readTextFile } from "./text.ts";

const pathOf = (name, content) => join(folderOf({ [name]: content }), name);

async function streamed(name, content, options) {
  const all = [];
  for await (const lines of readLines(pathOf(name, content), options)) all.push(lines);
  return all.flat();
}

test.each([
  ["line feeds", "é\n\nb\n"],
  ["no last line feed", "é\n\nb"],
  ["CRLF", "é\r\n\r\nb\r\n"],
  ["carriage returns", "é\r\rb\r"],
  ["a byte order mark", "\ufeffé\n\nb\n"],
  ["UTF-16LE", Buffer.from("\ufeffé\r\n\r\nb", "utf16le")],
  ["UTF-16BE", Buffer.from("\ufeffé\n\nb", "utf16le").swap16()],
])("%s", async (_, content) => {
  expect(await streamed("a.txt", content)).toEqual(["é", "", "b"]);
  expect(await streamed("a.txt.gz", gzipSync(content))).toEqual(["é", "", "b"]);
});

test("characters and line ends survive the cuts between chunks", async () => {
  const lines = Array.from({ length: 150_000 }, (_, i) => "🎉é".repeat(i % 3));
  expect((await streamed("a.txt", `${lines.join("\r\n")}\r\n`)).join("|")).toBe(lines.join("|"));
});

test("a stray carriage return stays in its line", () => {
  const line = fc.stringMatching(/^[ab]([ab\r ]*[ab])?$/);
  const property = fc.property(fc.array(line, { minLength: 1 }), (lines) => {
    const read = [...linesOf({ path: "a", text: `${lines.join("\n")}\n` })];
    expect(read).toEqual(lines.map((text, i) => [text, i + 1]));
  });
  fc.assert(property, { seed: 1 });
});

test("bytes that are not text name --encoding, which reads them", async () => {
  const latin = Buffer.from("café\n", "latin1");
  await expect(streamed("a.txt", latin)).rejects.toThrow(/a\.txt.*--encoding/);
  await expect(readOne("a.txt", Buffer.from("cafe\nnoir\n", "utf16le"))).rejects.toThrow("--encoding");
  expect(await streamed("a.txt", latin, { encoding: "windows-1252" })).toEqual(["café"]);
  await expect(streamed("a.txt", latin, { encoding: "martian" })).rejects.toThrow("martian is not known");
});

test("a damaged or missing file is the user's to fix", async () => {
  await expect(streamed("a.gz", gzipSync("text ".repeat(99)).subarray(0, 20))).rejects.toThrow("Cannot unpack");
  await expect(streamed("a.xz", "not packed at all")).rejects.toThrow("Cannot unpack");
  await expect(readTextFile(join(folderOf({}), "a.gz"))).rejects.toThrow(/Cannot read .*no such file/);
});

test("a line or a file past its limit is refused", async () => {
  const long = `text,label\n${"a".repeat(LONGEST_LINE + 1)}`;
  await expect(streamed("a.txt", long)).rejects.toThrow("a.txt:2: the line is over 10,000,000");
  await expect(readOne("a.csv", long)).rejects.toThrow("a.csv:2: the line is over");
  await expect(readTextFile(pathOf("a.gz", gzipSync("a\n".repeat(1e6))), {}, 1e6)).rejects.toThrow("over 1 MB");
});
