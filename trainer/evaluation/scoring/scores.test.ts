import fc from "fast-check";
import { expect, test } from "vitest";
import { tagsToSpans } from "../../../shared/text/schemes.ts";
import { tokenize } from "../../../shared/text/tokenizer.ts";
import { scoreBsnlp } from "./bsnlp.ts";
import { scoreClasses } from "./classes.ts";
import { alignSpans } from "./mistakes.ts";
import { exposureOf, scoreRedaction } from "./redaction.ts";
import { scoreSpans, scoreTokens } from "./spans.ts";

const span = (start, end, label) => ({ start, end, label });
const near = (value) => expect.closeTo(value, 10);

test("a span is right only with its start, end and label, in its own text", () => {
  const gold = [[span(0, 4, "PER"), span(5, 9, "LOC")], [span(0, 4, "PER")], []];
  const predicted = [[span(0, 4, "PER"), span(5, 8, "LOC")], [span(0, 4, "__proto__")], [span(0, 4, "PER")]];
  const { labels, ...overall } = scoreSpans(gold, predicted);
  expect(overall).toEqual({ precision: 1 / 4, recall: 1 / 3, f1: near(2 / 7) });
  expect(Object.entries(labels)).toEqual([
    ["LOC", { precision: 0, recall: 0, f1: 0, support: 1 }],
    ["PER", { precision: 0.5, recall: 0.5, f1: 0.5, support: 2 }],
    ["__proto__", { precision: 0, recall: 0, f1: 0, support: 0 }],
  ]);
  expect(scoreSpans([[]], [[]])).toEqual({ precision: 0, recall: 0, f1: 0, labels: {} });
});

test("tokens earn part of the credit", () => {
  const scores = scoreTokens([[span(0, 12, "ORG")]], [[span(8, 12, "ORG")]], [tokenize("Bank of Oslo")]);
  expect(scores).toMatchObject({ precision: 1, recall: 1 / 3 });
});

test("single classes", () => {
  const each = (labels) => labels.split(" ").map((label) => [label]);
  const scores = scoreClasses(each("a a a constructor"), each("a a constructor constructor"));
  expect(scores).toMatchObject({
    accuracy: 0.75,
    microF1: 0.75,
    macroF1: near((0.8 + 2 / 3) / 2),
    f1: near(0.6 + 1 / 6),
  });
});

test("several classes are right only all together", () => {
  const scores = scoreClasses([["a", "b"], ["a", "b"], []], [["b", "a"], ["a"], []]);
  expect(scores).toMatchObject({ accuracy: 2 / 3, microF1: near(6 / 7) });
});

test("BSNLP wants each form if strict, and one for each entity if relaxed", () => {
  const gold = [
    { text: "Ewa Lis", label: "PER", entity: "1" },
    { text: "Ewy Lis", label: "PER", entity: "1" },
    { text: "Nowy Targ", label: "LOC", entity: "2" },
  ];
  const predicted = [
    ["EWA LIS", "PER"],
    ["Ewa Lis", "PER"],
    ["Targ", "LOC"],
    ["Tar", "LOC"],
  ].map(([text, label]) => ({ text, label }));
  expect(scoreBsnlp([gold], [predicted])).toMatchObject({
    strict: { precision: 1 / 3, recall: 1 / 3 },
    relaxedExact: { precision: 1 / 3, recall: 1 / 2 },
    relaxedPartial: { precision: 2 / 3, recall: 1 },
  });
});

test("the alignments hold every span once, and agree with the scores", () => {
  const spans = fc.array(fc.constantFrom("O", "B-X", "I-X", "B-Y")).map(tagsToSpans);
  const property = fc.property(spans, spans, (gold, predicted) => {
    const aligned = alignSpans(gold, predicted);
    expect([aligned.flatMap((one) => one.gold), aligned.flatMap((one) => one.predicted)]).toEqual([gold, predicted]);
    expect(aligned.filter(({ kind }) => kind === "right").length).toBeCloseTo(
      scoreSpans([gold], [predicted]).recall * gold.length,
    );
  });
  fc.assert(property, { seed: 1 });
});

test("a nested span is judged by itself, whatever became of the one around it", () => {
  const gold = [span(0, 12, "ORG"), span(8, 12, "LOC"), span(20, 30, "ORG"), span(20, 24, "PER")];
  const kinds = (predicted) => alignSpans(gold, predicted).map(({ kind, gold: [one] }) => `${kind} ${one?.label}`);
  expect(kinds([span(5, 12, "ORG"), span(8, 12, "LOC")])).toEqual([
    "boundary ORG",
    "right LOC",
    "missed ORG",
    "missed PER",
  ]);
  expect(kinds([span(0, 12, "ORG"), span(8, 12, "PER")]).slice(0, 2)).toEqual(["right ORG", "label LOC"]);
});

test.each([
  ["Call [Anna Berg] now", "Call #### #### now", 0, 0],
  ["Call [Anna Berg] now", "Call #### Berg now", 1, 0],
  ["Call [+47-123] now", "Call +##-##3 now", 0, 0],
  ["Call [+47-123] now", "Call #####23 now", 1, 0],
  ["Call [Anna] 🎉 now", "#### Anna ## now", 1, 5 / 8],
  ["[***] ok", "### ok", 0, 0],
  ["[***] ok", "*** ok", 1, 0],
])("redacting %j as %j leaves %d visible and hides %d of the rest", (marked, redacted, visible, otherHidden) => {
  const example = {
    text: marked.replace(/[[\]]/g, ""),
    spans: [span(marked.indexOf("["), marked.indexOf("]") - 1, "X")],
  };
  const hidden = Array.from(redacted.matchAll(/#+/g), ({ index, 0: run }) => span(index, index + run.length, "Y"));
  expect(scoreRedaction([exposureOf(example, hidden)])).toEqual({
    visible,
    otherHidden,
    labels: { X: { visible, support: 1 } },
  });
});
