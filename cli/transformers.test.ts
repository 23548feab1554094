import { expect, test, vi } from "vitest";
import { commandsIn } from "../test/fixtures/commands.ts";
import { exported } from "../test/fixtures/fake-transformers.ts";
import { jsonl } from "../trainer/data/testing.ts";
import { scoreTexts } from "../trainer/evaluation/scoring/texts.ts";
import * as evaluate from "./commands/evaluate.ts";
import * as predict from "./commands/predict.ts";

vi.mock("../trainer/transformers/library.ts", () => import("../test/fixtures/fake-transformers.ts"));

const asked = (id, question, ...answers) => ({
  id,
  question,
  answers: answers.map((text) => ({ text, answer_start: 0 })),
});
const SQUAD = {
  data: [
    {
      paragraphs: [
        {
          context: "🎉 in Oslo by Anna Berg",
          qas: [asked("1", "in?", "Rome", "Oslo."), asked("2", "by?", "Anna Berg")],
        },
      ],
    },
  ],
};

const FILES = {
  "squad.json": JSON.stringify(SQUAD),
  "indented.json": JSON.stringify(SQUAD, null, 1),
  "flat.jsonl": jsonl(
    { context: "in Oslo", question: "in?", answers: { text: ["Oslo"] } },
    { context: "so", question: "in?", answers: { text: [] } },
  ),
  "papers.jsonl": jsonl({ source: ["Cats nap.", "Dogs do not."], target: ["Dogs bark", "cats nap"] }),
  "talks.jsonl": jsonl({ dialogue: "Cats nap. Yes.", summary: "cats often nap" }, { dialogue: "No summary" }),
  "lines.txt": "Once\n",
  "masks.txt": "red [MASK] fox\n",
  "tags.conll": "Anna B-PER\nleft O\nOslo B-LOC\n",
  "classes.csv": "text,label\nso good,good\nso bad,good\n",
};

/** The second word is a task, and stands for a model of it. */
function run(line) {
  const [command, task, ...rest] = line.split(" ");
  return commandsIn({ evaluate, predict }, FILES).run([command, exported(task), ...rest].join(" "));
}

test.each([
  ["evaluate qa @/squad.json --json", { exactMatch: 0.5, f1: expect.closeTo(5 / 6), examples: 2 }],
  ["evaluate qa @/indented.json --json --limit 1", { exactMatch: 1, examples: 1 }],
  ["evaluate qa @/flat.jsonl --json", { exactMatch: 1, f1: 1 }],
  ["evaluate summarize @/papers.jsonl --json", { rouge1: 1, rouge2: 1, rougeL: 1 }],
  ["evaluate summarize @/talks.jsonl --json --skip-invalid", { rouge1: expect.closeTo(0.8), rouge2: 0, examples: 1 }],
  ["evaluate lm @/lines.txt --json", { tokens: 5 }],
  ["evaluate ner @/tags.conll --json", { f1: 1 }],
  ["evaluate classify @/classes.csv --json", { accuracy: 0.5 }],
  ["predict qa @/squad.json", { id: "1", question: "in?", offsets: "codepoint", text: "Oslo", start: 5, end: 9 }],
  ["predict qa @/masks.txt --question red? --top-k 2", { text: "[", answers: [{}, {}] }],
  ["predict summarize @/papers.jsonl --max-length 5", { line: 1, text: "Cats" }],
  ["predict lm @/lines.txt --samples 2 --max-tokens 3", { samples: [" up", " up"] }],
  ["predict fill-mask @/masks.txt --top-k 1", { fills: [{ text: "red" }] }],
])("%s", async (line, first) => {
  const { out, error } = await run(line);
  expect(error).toBeUndefined();
  expect(JSON.parse(out.split("\n")[0])).toMatchObject(first);
});

test.each([
  ["evaluate qa @/squad.json", "Exact match 50.00   F1 83.33   Examples 2"],
  ["evaluate summarize @/papers.jsonl", "ROUGE-1 100.00   ROUGE-2 100.00   ROUGE-L 100.00"],
  ["evaluate fill-mask @/lines.txt", "Pseudo-perplexity"],
])("%s prints %s", async (line, text) => expect((await run(line)).out).toContain(text));

test.each([
  ["evaluate summarize @/talks.jsonl", 'talks.jsonl:2: the record has no "summary". Name the key'],
  ["evaluate qa @/papers.jsonl", 'the record has no "context"'],
  ["evaluate qa @/lines.txt", "is not JSON"],
  ["predict qa @/lines.txt", "Pass --question"],
  ["predict qa @/squad.json --out @/squad.json", "squad.json"],
])("%s is refused", async (line, message) =>
  expect((await run(line)).error).toMatch(new RegExp(`^SpanletError: .*${message}`)),
);

test.each([
  ["The  Eiffel-Tower!", "eiffeltower", 1, 1],
  ["a tower in Paris", "the tower", 0, 0.5],
  ["so so so", "so", 0, 0.5],
  ["théa", "thé", 0, 0],
  ["", "Oslo", 0, 0],
])("SQuAD's scores of %j against %j", (answer, reference, exactMatch, f1) => {
  expect(scoreTexts("qa", [answer], [[reference]]).values).toEqual([[exactMatch, expect.closeTo(f1)]]);
});

test.each([
  ["Dogs bark. Cats nap.", "cats nap, dogs bark", [1, 2 / 3, 0.5]],
  ["кот спит", "Кот ест", [0.5, 0, 0.5]],
  ["one", "one two", [2 / 3, 0, 2 / 3]],
  ["...", "one", [0, 0, 0]],
])("ROUGE of %j against %j", (summary, reference, scores) => {
  const [values] = scoreTexts("summarize", [summary], [[reference]]).values;
  expect(values).toEqual(scores.map((score) => expect.closeTo(score)));
});
