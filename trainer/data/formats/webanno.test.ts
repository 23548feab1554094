import { expect, test } from "vitest";
import { counts, marked, readOne } from "../testing.ts";

/** A file from its layers and lines. In a token's row, a space stands for a tab. */
const webAnno = (layers, ...lines) =>
  `#FORMAT=WebAnno TSV 3.3\n${layers.map((layer) => `#T_${layer}\n`).join("")}\n\n` +
  lines.map((line) => (line[0] === "#" ? line : `${line.replaceAll(" ", "\t")}\t`)).join("\n");

const ENTITIES = ["SP=custom.Span|label"];

test("offsets count UTF-16 units from the document's start, and an id joins tokens", async () => {
  const file = webAnno(
    ["SP=x.POS|PosValue", "SP=x.NamedEntity|identifier|value", "RL=custom.Link|label|BT_x.NamedEntity"],
    "#Text=🎉 Ida Ek, Bo",
    "1-1 0-2 🎉 X _ _ _ _",
    "1-2 3-6 Ida N *[1] PER[1] _ _",
    "1-3 7-9 Ek N *[1] PER[1] _ _",
    "1-4 9-10 , X _ _ _ _",
    "1-5 11-13 Bo N * PER kin 1-2",
    "#Text=a\\_b",
    "#Text=Riga",
    "2-1 15-18 a\\_b X * USER\\_ID _ _",
    "2-2 19-23 Riga N Q1 LOC _ _",
  );
  for (const content of [file, `\ufeff${file.replaceAll("\n", "\r\n")}`]) {
    expect(marked(await readOne("a.tsv", content))).toEqual(["🎉 [Ida Ek PER], [Bo PER]", "[a_b USER_ID]\n[Riga LOC]"]);
  }
});

test("spans may be stacked, end inside a token, or cross sentences", async () => {
  const file = webAnno(
    ENTITIES,
    "#Text=Bank Riga's on 3.",
    "1-1 0-4 Bank ORG[1]",
    "1-2 5-11 Riga's ORG[1]|LOC[2]",
    "1-2.1 5-9 Riga ORG[1]|LOC[2]",
    "1-3 12-14 on _",
    "1-4 15-17 3. DATE[3]",
    "#Text=May",
    "2-1 18-21 May DATE[3]",
  );
  const dataset = await readOne("a.tsv", file);
  expect([marked(dataset), counts(dataset).overlap]).toEqual([["[Bank [Riga LOC] ORG]'s on [3. May DATE]"], undefined]);
});

test("two layers need a choice, and a layer with no feature gives its own name", async () => {
  const file = webAnno([...ENTITIES, "SP=custom.Mood|kind", "SP=custom.Boat|"], "#Text=Ida", "1-1 0-3 Ida PER calm *");
  await expect(readOne("a.tsv", file)).rejects.toThrow('"Span.label" or "Mood.kind"');
  expect(marked(await readOne("a.tsv", file, { labelColumn: "mood" }))).toEqual(["[Ida calm]"]);
  expect(marked(await readOne("a.tsv", file, { labelColumn: "Boat" }))).toEqual(["[Ida Boat]"]);
});

test.each([
  [webAnno(ENTITIES, "#Text=Ida", "1-1 0-9 Idas PER"), /a\.tsv:6: the offsets 0-9 do not fit/],
  [webAnno(ENTITIES, "#Text=Ida", "1-1 Ida PER"), /a\.tsv:6: .* is not a token's row/],
  [webAnno(["SP=x.POS|PosValue"], "#Text=Ida", "1-1 0-3 Ida N"), /"POS.PosValue" is a layer of entities/],
])("a file that cannot be read says why (%#)", async (content, message) => {
  await expect(readOne("a.tsv", content)).rejects.toThrow(message);
});
