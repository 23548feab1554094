// The headline scores as functions of sums over texts, which is the form that resampling needs.

import { sum } from "d3-array";
import type { Example } from "../../data/example.ts";
import { groupBy } from "../../data/tally.ts";
import { tokensOf } from "../../data/tokens.ts";
import { type MeanScores, meansOf } from "../scoring/classes.ts";
import { type Count, Counts, ratio, type Scores, scoresOf } from "../scoring/counts.ts";
import { type Assessment, type ClassAssessment, type EntityAssessment, errorsIn } from "../scoring/evaluate.ts";
import { countSpans, innerSpansOf, tokenSpansOf } from "../scoring/spans.ts";
import type { TextScores } from "../scoring/texts.ts";
import type { Row, Statistic } from "./resampling.ts";

export interface Measure {
  /** Its path in the scores. */
  readonly key: string;
  readonly name: string;
  readonly of: Statistic;
  /** For a share of the texts: of how many. */
  readonly trials?: Statistic;
}

/** One or two models' results on the same texts. */
export interface Sample {
  readonly measures: readonly Measure[];
  /** For each model, a row for each unit. */
  readonly sides: readonly (readonly Row[])[];
  readonly width: number;
  /** What is taken to be independent. */
  readonly unit: "text" | "document";
}

/** With fewer documents than this, drawing whole ones gives intervals that cannot be trusted. */
const FEWEST_DOCUMENTS = 30;

// The first column of each figure. A count takes three, and a share two: its part and its whole. Classes' counts come last.
const [SPANS, TOKENS, INNER] = [0, 3, 6];
const [RIGHT, WHOLLY_RIGHT, REFUSED, CAUGHT, VISIBLE, HIDDEN, CLASSES] = [9, 11, 13, 15, 17, 19, 21];

const countAt = (sums: Float64Array, at: number): Count => ({
  hit: sums[at],
  missed: sums[at + 1],
  spurious: sums[at + 2],
});

const counted = (key: string, name: string, at: number, score: keyof Scores): Measure => ({
  key,
  name,
  of: (sums) => scoresOf(countAt(sums, at))[score],
});

const share = (key: string, name: string, at: number): Measure => ({
  key,
  name,
  of: (sums) => ratio(sums[at], sums[at + 1]),
});

const shareOfTexts = (key: string, name: string, at: number): Measure => ({
  ...share(key, name, at),
  trials: (sums) => sums[at + 1],
});

const meanOfClasses = (key: string, name: string, mean: keyof MeanScores): Measure => ({
  key,
  name,
  of: (sums) =>
    meansOf(Array.from({ length: (sums.length - CLASSES) / 3 }, (_, i) => countAt(sums, CLASSES + 3 * i)))[mean],
});

const ABSTAINING = [
  shareOfTexts("outOfScopeRecall", "Out-of-scope recall", CAUGHT),
  shareOfTexts("refused", "Refused in scope", REFUSED),
];

const MEASURES: Record<Assessment["task"], readonly Measure[]> = {
  ner: [
    counted("f1", "F1", SPANS, "f1"),
    counted("precision", "Precision", SPANS, "precision"),
    counted("recall", "Recall", SPANS, "recall"),
    counted("tokenLevel.f1", "Token F1", TOKENS, "f1"),
    counted("innerRecall", "Inner recall", INNER, "recall"),
    shareOfTexts("accuracy", "Class accuracy", RIGHT),
    meanOfClasses("classes.macroF1", "Class macro F1", "macroF1"),
    shareOfTexts("exactMatch", "Wholly right", WHOLLY_RIGHT),
    ...ABSTAINING,
    share("redaction.visible", "Left visible", VISIBLE),
    share("redaction.otherHidden", "Other text hidden", HIDDEN),
  ],
  classify: [
    shareOfTexts("accuracy", "Accuracy", RIGHT),
    meanOfClasses("f1", "Weighted F1", "f1"),
    meanOfClasses("macroF1", "Macro F1", "macroF1"),
    meanOfClasses("microF1", "Micro F1", "microF1"),
    ...ABSTAINING,
  ],
};

/** The headline scores that an assessment has, the main one first. */
export const measuresOf = ({ task, scores }: Assessment): Measure[] =>
  MEASURES[task].filter(({ key }) => {
    const [outer] = key.split(".");
    return outer in scores;
  });

const cells = (at: number, ...amounts: (number | boolean)[]): number[] =>
  amounts.flatMap((amount, i) => (amount ? [at + i, Number(amount)] : []));

const countCells = (at: number, { hit, missed, spurious }: Count): number[] => cells(at, hit, missed, spurious);

/** `columns` gains the place of each class that is new to it. */
function classRow({ examples, predicted, verdicts }: ClassAssessment, text: number, columns: Map<string, number>): Row {
  const { outOfScope, refused, right } = verdicts[text];
  if (outOfScope) return cells(CAUGHT, refused, 1);
  const { labels } = new Counts().compare(examples[text].labels ?? [], predicted[text], String, String);
  const classes = [...labels].flatMap(([label, count]) => {
    const at = columns.get(label) ?? CLASSES + 3 * columns.size;
    columns.set(label, at);
    return countCells(at, count);
  });
  return [...cells(RIGHT, right, 1), ...cells(REFUSED, refused, 1), ...classes];
}

function entityRow(assessment: EntityAssessment, text: number, columns: Map<string, number>): Row {
  const { examples, classes, exposures } = assessment;
  const [gold, predicted, tokens] = [examples[text].spans ?? [], assessment.predicted[text], tokensOf(examples[text])];
  const exposure = exposures?.[text];
  const visible = sum(exposure?.spans ?? [], (span) => Number(span.visible));
  return [
    ...countCells(SPANS, countSpans(gold, predicted).total),
    ...countCells(TOKENS, countSpans(tokenSpansOf(gold, tokens), tokenSpansOf(predicted, tokens)).total),
    ...countCells(INNER, { ...countSpans(innerSpansOf(gold), predicted).total, spurious: 0 }),
    ...(exposure ? cells(VISIBLE, visible, exposure.spans.length) : []),
    ...(exposure ? cells(HIDDEN, exposure.otherHidden, exposure.otherCharacters) : []),
    ...(classes ? classRow(classes, text, columns) : []),
    ...(classes && !classes.verdicts[text].outOfScope ? cells(WHOLLY_RIGHT, errorsIn(assessment, text) === 0, 1) : []),
  ];
}

/** Several rows as one, in which each column stands once. */
function merged(rows: readonly Row[]): Row {
  const sums = new Map<number, number>();
  for (const row of rows) {
    for (let at = 0; at < row.length; at += 2) sums.set(row[at], (sums.get(row[at]) ?? 0) + row[at + 1]);
  }
  return [...sums].flat();
}

/** Texts of one document or `--group` tend to go wrong together, so drawing them one by one would overstate certainty. */
function documentsOf(examples: readonly Example[]): number[][] | undefined {
  const documents = [...groupBy(examples.keys(), (i) => examples[i].group ?? examples[i].document ?? i).values()];
  return documents.length >= FEWEST_DOCUMENTS && documents.length < examples.length ? documents : undefined;
}

/** Of assessments of one task on the same examples. It has the measures that all of them have. */
export function sampleOf(assessments: readonly Assessment[]): Sample {
  const [{ examples }] = assessments;
  const columns = new Map<string, number>();
  const documents = documentsOf(examples);
  const sides = assessments.map((one) => {
    const rows = examples.map((_, i) => (one.task === "ner" ? entityRow(one, i, columns) : classRow(one, i, columns)));
    return documents?.map((texts) => merged(texts.map((text) => rows[text]))) ?? rows;
  });
  const [first, ...others] = assessments.map(measuresOf);
  const measures = first.filter((measure) => others.every((other) => other.includes(measure)));
  return { measures, sides, width: CLASSES + 3 * columns.size, unit: documents ? "document" : "text" };
}

/** For scores that are means over texts. */
export function sampleOfMeans(sides: readonly TextScores[]): Sample {
  const measures = sides[0].measures.map(({ key, name }, i) =>
    (key === "exactMatch" ? shareOfTexts : share)(key, name, 2 * i),
  );
  const rowOf = (values: readonly number[]): Row => values.flatMap((value, i) => cells(2 * i, value, 1));
  return { measures, sides: sides.map(({ values }) => values.map(rowOf)), width: 2 * measures.length, unit: "text" };
}
