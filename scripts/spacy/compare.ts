// Scores taggers beside a spaCy model, on people, places and organisations.
//
//   PYTHON=python3 npx tsx scripts/spacy/compare.ts DATA SPACY_MODEL [MODEL...]

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { SpanletError } from "../../shared/errors.ts";
import type { Span } from "../../shared/text/schemes.ts";
import { readData } from "../../trainer/data/read.ts";
import { inputOf, predictAll } from "../../trainer/evaluation/scoring/results.ts";
import { scoreSpans } from "../../trainer/evaluation/scoring/spans.ts";
import { openModel } from "../../trainer/loading/open-model.ts";
import { percent, table } from "../../trainer/system/terminal.ts";
import { inUtf16 } from "../offsets.ts";

const LABELS: Record<string, string> = { PER: "PER", PERSON: "PER", LOC: "LOC", GPE: "LOC", FAC: "LOC", ORG: "ORG" };

const [data, peer, ...names] = process.argv.slice(2);
const { examples } = await readData([data], {});
const inputs = examples.map(inputOf);

/** Corpora disagree on articles, possessives and quotation marks, so no side is judged on them. */
const comparable = (spans: readonly Span[], i: number): Span[] =>
  spans.flatMap(({ start, end, label }) => {
    const text = examples[i].text.slice(start, end);
    const [before] = /^(?:(?:the|an?) +|["«“] *)*/i.exec(text) as RegExpExecArray;
    const [after] = /(?: *(?:['’]s?|["»”]))*$/i.exec(text) as RegExpExecArray;
    return label in LABELS ? { start: start + before.length, end: end - after.length, label: LABELS[label] } : [];
  });

function row(name: string, predicted: readonly (readonly Span[])[]): string[] {
  const gold = examples.map(({ spans = [] }, i) => comparable(spans, i));
  const { f1, precision, recall, labels } = scoreSpans(gold, predicted.map(comparable));
  return [name, ...[f1, precision, recall, labels.PER.f1, labels.LOC.f1, labels.ORG.f1].map((one) => percent(one, 1))];
}

function spacyEntities(): Span[][] {
  const output = execFileSync(process.env.PYTHON ?? "python3", [join(import.meta.dirname, "entities.py"), peer], {
    input: inputs.map((input) => JSON.stringify(input)).join("\n"),
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  return output
    .trim()
    .split("\n")
    .map((line, i) => inUtf16<Span>(examples[i].text, JSON.parse(line)));
}

const rows = [["Model", "F1", "Precision", "Recall", "PER", "LOC", "ORG"], row(peer, spacyEntities())];
for (const name of names) {
  const model = await openModel(name);
  if (model.task !== "ner") throw new SpanletError(`${name} is not a tagger.`);
  rows.push(
    row(
      name,
      (await predictAll(model, inputs)).map(({ entities }) => entities),
    ),
  );
}
console.log(table(rows).join("\n"));
