import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandsIn } from "../../test/fixtures/commands.ts";
import * as redact from "./redact.ts";

const TABLE = 'email,ip\r\n"a@example.org",203.0.113.7\r\n';
const inFolder = () =>
  commandsIn(
    { redact },
    { "a.csv": TABLE, "b.jsonl": '{"email":"b@example.org","cc":"a@example.org"}\n', "other.json": '{"a": 1}' },
  );

test("it uses pii-en unless a model is named, and hides the labels asked for", async () => {
  const { run } = inFolder();
  expect((await run("redact @/a.csv")).out).toBe('email,ip\r\n"[EMAIL]",[IP]\r\n');
  expect((await run("redact pii-en @/a.csv --labels IP")).out).toBe('email,ip\r\n"a@example.org",[IP]\r\n');
});

test("a private mapping carries placeholders from file to file, and restores them", async () => {
  const { run, folder, text } = inFolder();
  await run("redact @/a.csv --mapping @/keys.json --out @/safe.csv");
  expect(text("safe.csv")).toBe('email,ip\r\n"[EMAIL_1]",[IP_1]\r\n');
  expect((await run("redact @/b.jsonl --mapping @/keys.json")).out).toBe('{"email":"[EMAIL_2]","cc":"[EMAIL_1]"}\n');
  expect((await run("redact @/safe.csv --mapping @/keys.json --restore")).out).toBe(TABLE);
  if (process.platform !== "win32") expect(statSync(join(folder, "keys.json")).mode & 0o777).toBe(0o600);
});

test("a mapping may be an empty file at first, or have a byte order mark", async () => {
  const { run, folder } = commandsIn(
    { redact },
    { "a.csv": TABLE, empty: "", marked: '\ufeff{"[IP_7]": "203.0.113.7"}' },
  );
  expect((await run("redact @/a.csv --mapping @/empty")).out).toContain("[IP_1]");
  if (process.platform !== "win32") expect(statSync(join(folder, "empty")).mode & 0o777).toBe(0o600);
  expect((await run("redact @/a.csv --mapping @/marked")).out).toContain("[IP_7]");
});

test.each([
  ["@/a.csv --out @/a.csv", /a\.csv/],
  ["@/a.csv --mapping @/other.json", /is not a mapping/],
  ["@/a.csv --mapping @/x --out @/x", /the same file/],
  ["@/a.csv --restore", /needs the --mapping/],
  ["@/a.csv --labels MAIL", /"MAIL", which the model lacks/],
  ["@/a.csv --min-score high", /from 0 to 1/],
  ["@/a.csv --delimiter ;;", /one character/],
  ["lm-en @/a.csv", /not a tagger/],
])("redact %s is refused", async (line, message) => {
  const { run, text } = inFolder();
  expect(await run(`redact ${line}`)).toMatchObject({ out: "", error: expect.stringMatching(message) });
  expect([text("a.csv"), text("other.json")]).toEqual([TABLE, '{"a": 1}']);
});
