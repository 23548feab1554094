import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { withRules } from "../../shared/rules/index.ts";
import { Selector } from "../../shared/rules/select.ts";
import { rewriteJsonLines, rewriteText, wholeLines } from "./lines.ts";
import { redactor, restorer } from "./rewriter.ts";
import { rewriteTable } from "./table.ts";

const nothing = { task: "ner", labels: [], predictMany: async (texts) => texts.map(() => ({ entities: [] })) };
const rules = [
  { label: "PER", regex: '(?s)Zoe(?:[",\\n]+Zed)?' },
  { label: "PIN", regex: 'pin"?: ?(?<entity>\\d+)' },
];
const tagger = await withRules(nothing, rules.map((rule) => JSON.stringify(rule)).join("\n"));

/** Runs a format on a text that arrives `size` characters at a time. */
async function rewritten(format, text, rewriter = redactor(new Selector(tagger, { redact: true })), size = 5) {
  let output = "";
  const pieces = text.match(new RegExp(`[^]{1,${size}}`, "g")) ?? [];
  for await (const piece of format(wholeLines(pieces, "input"), rewriter)) output += piece;
  return output;
}

test.each([
  [rewriteText, "Zoe\r\n\r\nand Zoe", "[PER]\r\n\r\nand [PER]"],
  [rewriteText, '{\n  "pin": 12,\n  "a": 1\n}\n', '{\n  "pin": "[PIN]",\n  "a": 1\n}\n'],
  [rewriteJsonLines, '{"pin":12}\r\n\n{"a":12,"b":"Zoe"}', '{"pin":"[PIN]"}\r\n\n{"a":12,"b":"[PER]"}'],
  [rewriteTable, 'who,pin,n\r\n"Zoe,\nZed",12,7\r\n"a ""b""",,\r\n', 'who,pin,n\r\n"[PER]",[PIN],7\r\n"a ""b""",,\r\n'],
  [rewriteTable, 'Zoe;1\n5" Zoe;2', '[PER];1\n5" [PER];2'],
  [rewriteTable, 'a,b\n"Zoe,1\n2,3', 'a,b\n"[PER],1\n2,3'],
])("format %#: the structure stays", async (format, text, expected) => {
  expect(await rewritten(format, text)).toBe(expected);
});

test.each(["# Report\nwho,pin,n\n", "Person,,\n,,\nwho,pin,n\n", ",pin,n\n"])(
  "the header of %j names the columns",
  async (top) => {
    expect(await rewritten(rewriteTable, `${top}a,12,7\n`, undefined, 100)).toBe(`${top}a,[PIN],7\n`);
  },
);

test("a line is written before the next has arrived", async () => {
  async function* slow() {
    yield "Zoe\nand";
    await new Promise(() => {});
  }
  const lines = rewriteText(wholeLines(slow(), "input"), redactor(new Selector(tagger, { redact: true })));
  expect((await lines.next()).value).toBe("[PER]\n");
});

test("a table keeps its shape, loses its names, and is restored to the byte", async () => {
  const cell = fc.array(fc.constantFrom("Zoe", "Zed", '"', ",", "\n", " ", "[PER_1]", "x"), { maxLength: 4 });
  const rows = fc.array(
    fc.array(
      cell.map((parts) => parts.join("")),
      { minLength: 3, maxLength: 3 },
    ),
    { maxLength: 4 },
  );
  const property = fc.asyncProperty(rows, fc.boolean(), fc.integer({ min: 1, max: 40 }), async (body, quotes, size) => {
    const table = Papa.unparse([["a", "b", "c"], ...body], { quotes });
    const selector = new Selector(tagger, { redact: true, placeholders: "numbered" });
    const redacted = await rewritten(rewriteTable, table, redactor(selector), size);
    expect(redacted).not.toContain("Zoe");
    expect(Papa.parse(redacted, { delimiter: "," }).data.map(({ length }) => length)).toEqual([
      3,
      ...body.map(() => 3),
    ]);
    expect(await rewritten(rewriteTable, redacted, restorer(selector.mapping), size)).toBe(table);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
