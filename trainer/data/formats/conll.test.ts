import { describe, expect, test } from "vitest";
import { counts, marked, readOne } from "../testing.ts";
import { conllLines } from "../write.ts";

const conllu = (id, word, misc) => `${id}\t${word}\t_\tX\t_\t_\t0\tdep\t_\t${misc}\n`;

describe("each layout gives the same sentences", () => {
  test.each([
    ["two columns", "a.txt", "Anna B-PER\nBerg I-PER\nleft O\n\n#go O\nOslo B-LOC\n"],
    [
      "tabs, CRLF and a break of white space",
      "a.tsv",
      "Anna\tB-PER\r\nBerg\tI-PER\r\nleft\tO\r\n\t\r\n#go\tO\r\nOslo\tB-LOC",
    ],
    [
      "chunks and IOB1",
      "eng",
      "-DOCSTART- -X- O O\n\nAnna N I-NP I-PER\nBerg N I-NP I-PER\nleft V I-VP O\n\n#go V I-VP O\nOslo N I-NP I-LOC\n",
    ],
    [
      "comments, ids and ragged rows",
      "a.iob2",
      "# text = x O\n1\tAnna\tB-PER\t-\tme\n2\tBerg\tI-PER\t-\tme\n3\tleft\tO\n\n1\t#go\tO\n2\tOslo\tB-LOC\t-\tme\n",
    ],
    ["ids from 0", "a.conllu", "0\tAnna\tB-PER\n1\tBerg\tI-PER\n2\tleft\tO\n\n0\t#go\tO\n1\tOslo\tB-LOC\n"],
    ["the tag first", "a.bio", "B-PER\tAnna\nI-PER\tBerg\nO\tleft\n\nO\t#go\nB-LOC\tOslo\n"],
    ["a title and a header", "a.tsv", "My tags\nWORD\tTag\nAnna\tB-PER\nBerg\tI-PER\nleft\tO\n\n#go\tO\nOslo\tB-LOC\n"],
    ["other spellings of tags", "a.conll", "Anna B_PER\nBerg i-PER\nleft O\n\n#go O\nOslo LOC-B\n"],
    ["a spreadsheet", "a.csv", "Anna;B-PER\nBerg;I-PER\nleft;O\n;\n#go;O\nOslo;B-LOC\n"],
    [
      "numbered sentences",
      "a.csv",
      "Sentence #,Word,Tag\nS1,Anna,B-PER\n,Berg,I-PER\n,left,O\nS2,#go,O\n,Oslo,B-LOC\n",
    ],
    [
      "CoNLL-U",
      "a.txt",
      `# sent_id = 1\n${conllu("1-2", "AnnaBerg", "_")}${conllu(1, "Anna", "NE=B-PER")}${conllu(2, "Berg", "A=b|NE=L-PER")}` +
        `${conllu(3, "left", "_")}\n${conllu(1, "#go", "_")}${conllu(2, "Oslo", "NE=U-LOC|A=b")}`,
    ],
  ])("%s", async (_, name, content) => {
    expect(marked(await readOne(name, content))).toEqual(["[Anna Berg PER] left", "#go [Oslo LOC]"]);
  });
});

test("sentences know their line and document", async () => {
  const { examples } = await readOne("a.conll", "-DOCSTART- O\n\na O\n\nb B-X\n\n-DOCSTART- O\nc O\n");
  expect(examples.map(({ origin }) => origin.line)).toEqual([3, 5, 8]);
  expect(examples.map(({ document }) => document === examples[0].document)).toEqual([true, true, false]);
});

test.each([
  ["a zero for O", "a B-X\nb 0\n", /a\.conll:2: "0" is not a tag/],
  ["a prefix alone", "a B-X\nb I-\n", /a\.conll:2: "I-" is not a tag/],
  ["a missing tag", "a B-X\nb\nc O\n", /a\.conll:2: "b" has 1 column/],
  ["a space in a token", "a B-X\nNew York B-X\nc O\n", /a\.conll:2: .*separated by a tab/],
  ["numbers with no names", "a 1\nb 0\n", /--label-names/],
])("%s is an error", async (_, content, message) => {
  await expect(readOne("a.conll", content)).rejects.toThrow(message);
});

test("--skip-invalid counts what it leaves out", async () => {
  const dataset = await readOne("a.conll", "a B-X\nb I-\n\nc B-X\n", { skipInvalid: true });
  expect([marked(dataset), counts(dataset)]).toEqual([["[c X]"], { "bad-tag": 1 }]);
});

test("tags that break IOB2 are read as conlleval reads them, and reported", async () => {
  const dataset = await readOne("a.conll", "a B-X\nb B-X\nc B-O\nd I-X\n");
  expect([marked(dataset), counts(dataset)]).toEqual([["[a X] [b X] c [d X]"], { "stray-tag": 2 }]);
});

test("an entity survives its blank first token", async () => {
  const dataset = await readOne("a.conll", "a\tB-X\n \tB-X\nb\tI-X\n");
  expect([marked(dataset), counts(dataset)]).toEqual([["[a X] [b X]"], { "blank-token": 1 }]);
});

test.each([
  [
    "a bare label that looks prefixed",
    "Ida NAME\nat O\na@b.c E_MAIL\nx E-MAIL\n",
    "[Ida NAME] at [a@b.c E_MAIL] [x E-MAIL]",
  ],
  ["a comment as wide as a row", "# id 7\tdomain=en\nIda _ _ B-PER\n# _ _ O\n", "[Ida PER] #"],
  ["CoNLL-U with bare tags", conllu(1, "Ida", "SpaceAfter=No|B-PER") + conllu(2, "sails", "O"), "[Ida PER] sails"],
])("%s", async (_, content, expected) => {
  expect(marked(await readOne("a.conll", content))).toEqual([expected]);
});

const NESTED = "Bank\tB-ORG\tO\nof\tI-ORG\tO\nRiga\tI-ORG\tB-LOC\n\nIda\tB-PER\tO\nsails\tO\tO\n\n";

test("an inner column of tags gives nested entities, which are written back as they came", async () => {
  const dataset = await readOne("a.conll", NESTED);
  expect([marked(dataset), counts(dataset)]).toEqual([["[Bank of [Riga LOC] ORG]", "[Ida PER] sails"], {}]);
  expect([...conllLines(dataset.examples, "iob2")].join("")).toBe(NESTED);
  expect(marked(await readOne("a.conll", NESTED, { labelColumn: "2" }))[0]).toBe("[Bank of Riga ORG]");
});

test.each(["\n", "\r\n", "\r"])("a .tsv with an inner column is CoNLL when its lines end in %j", async (ending) => {
  const dataset = await readOne("a.tsv", NESTED.replaceAll(" ", "\t").replaceAll("\n", ending));
  expect(marked(dataset)).toEqual(["[Bank of [Riga LOC] ORG]", "[Ida PER] sails"]);
});

test("GermEval's own layout numbers its tokens, and has a comment before each sentence", async () => {
  const comment = "#\thttp://example.org\t[2009-10-17]\n";
  const first = "1\tDie\tO\tO\n2\tBank\tB-ORG\tO\n3\tvon\tI-ORG\tO\n4\tKöln\tI-ORG\tB-LOC\n5\tschloss\tO\tO\n\n";
  const second = "1\tIda\tB-PER\tO\n2\tsegelt\tO\tO\n3\tnie\tO\tO\n";
  const dataset = await readOne("a.tsv", comment + first + comment + second);
  expect(marked(dataset)).toEqual(["Die [Bank von [Köln LOC] ORG] schloss", "[Ida PER] segelt nie"]);
});

test("a column that marks the same ranges again is read only if it is named", async () => {
  const fine = "Riga\tB-LOC\tB-CITY\nsleeps\tO\tO\n";
  await expect(readOne("a.conll", fine)).rejects.toThrow("as nested entities with --label-column 2,3");
  expect(marked(await readOne("a.conll", fine, { labelColumn: "2,3" }))).toEqual(["[[Riga CITY] LOC] sleeps"]);
});

test("entities that are not read are counted", async () => {
  const nested = await readOne("a.conll", "Bank\tB-ORG\nof\tI-ORG\nRiga\tI-ORG\tB-LOC\n");
  expect([marked(nested), counts(nested)]).toEqual([["[Bank of Riga ORG]"], { "other-column": 1 }]);
  expect(counts(await readOne("a.conllu", conllu(1, "Ida", "Entity=(1-person)")))).toEqual({ "unread-labels": 1 });
});
