import { expect, test } from "vitest";
import { commandsIn } from "../../test/fixtures/commands.ts";
import * as predict from "./predict.ts";

async function resultsOf(name, content) {
  const { out } = await commandsIn({ predict }, { [name]: content }).run(`predict ner-en @/${name}`);
  return out
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test("the model sees only the text column of a TSV file", async () => {
  const results = await resultsOf("login.tsv", "author\ttext\nAnna Berg\tIt rained.\nTom Reed\tIt snowed.\n");
  expect(results).toMatchObject([
    { text: "It rained.", entities: [] },
    { text: "It snowed.", entities: [] },
  ]);
});

test("each line of geval's in.tsv is a text", async () => {
  expect(await resultsOf("in.tsv", "text\n\nIt rained .\n")).toHaveLength(3);
});

test("--min-score makes a classifier refuse, and is refused for a tagger", async () => {
  const { run } = commandsIn({ predict }, { "in.txt": "It was a Tuesday.\n" });
  expect(JSON.parse((await run("predict sentiment-en @/in.txt --min-score 1")).out)).toMatchObject({ label: null });
  expect((await run("predict ner-en @/in.txt --min-score 0.5")).error).toContain("is for a classifier");
  expect((await run("predict ner-en @/in.txt --threads 0")).error).toContain("--threads is a whole number");
});
