// Suggestions as the labelling tools import them. Each is marked as a model's prediction, which a person has yet to check.

import { mean } from "d3-array";
import { html } from "hono/html";
import { asClassifier } from "../../shared/heads/classes/answers.ts";
import { rounded } from "../../shared/input.ts";
import type { Classifier, Entity, Tagger } from "../../shared/model.ts";
import { type OffsetUnit, offsetConverter } from "../../shared/text/offsets.ts";
import { classesOf } from "../evaluation/scoring/results.ts";
import { printableJson } from "../system/terminal.ts";
import type { Suggestion } from "./suggest.ts";

/** The `name` of each tag in a Label Studio project's labelling interface. */
export interface ControlNames {
  readonly labelsName: string;
  readonly choicesName: string;
}

function entitiesIn({ example, prediction }: Suggestion, unit: OffsetUnit): Entity[] | undefined {
  const count = offsetConverter(example.text, unit);
  return prediction.entities?.map((entity) => ({ ...entity, start: count(entity.start), end: count(entity.end) }));
}

function taskOf(suggestion: Suggestion, model: string, { labelsName, choicesName }: ControlNames): object {
  const { example, prediction } = suggestion;
  const choices = classesOf(prediction);
  const result = [
    ...(entitiesIn(suggestion, "codepoint") ?? []).map(({ start, end, text, label, score }, i) => ({
      id: `s${i}`,
      from_name: labelsName,
      type: "labels",
      score,
      value: { start, end, text, labels: [label] },
    })),
    ...(choices.length > 0
      ? [{ from_name: choicesName, type: "choices", score: prediction.score, value: { choices } }]
      : []),
  ].map((region) => ({ ...region, to_name: "text" }));
  const score = rounded(mean(result, (region) => region.score) ?? 0);
  return { data: { text: example.text }, meta: example.origin, predictions: [{ model_version: model, score, result }] };
}

/** A JSON array of tasks, one to a line. Label Studio keeps their `predictions` apart from its annotations. */
export function* labelStudioTasks(all: readonly Suggestion[], model: string, names: ControlNames): Generator<string> {
  yield "[";
  for (const [i, one] of all.entries()) yield `${i > 0 ? "," : ""}\n${printableJson(taskOf(one, model, names))}`;
  yield "\n]\n";
}

/** JSON Lines for doccano, which counts UTF-16 units and shows any other key as the text's metadata. */
export function* doccanoLines(all: readonly Suggestion[], model: string): Generator<string> {
  for (const one of all) {
    const spans = entitiesIn(one, "utf16")?.map(({ start, end, label }) => [start, end, label]);
    const classes = one.prediction.labels && classesOf(one.prediction);
    const labels = spans && classes ? { entities: spans, cats: classes } : { label: spans ?? classes };
    const record = { text: one.example.text, ...labels, offsets: spans && "utf16", predicted_by: model };
    yield `${printableJson(record)}\n`;
  }
}

/** The labelling interface of a Label Studio project that takes those tasks. */
export function labellingInterface(model: Tagger | Classifier, multiLabel: boolean, names: ControlNames): string {
  const entities = html`  <Labels name="${names.labelsName}" toName="text">
${model.labels.map((label) => html`    <Label value="${label}"/>\n`)}  </Labels>\n`;
  const classes = asClassifier(model)?.labels;
  const choices = html`  <Choices name="${names.choicesName}" toName="text" choice="${multiLabel ? "multiple" : "single"}" showInline="true">
${classes?.map((label) => html`    <Choice value="${label}"/>\n`)}  </Choices>\n`;
  return String(
    html`<View>\n${model.task === "ner" && entities}  <Text name="text" value="$text"/>\n${classes && choices}</View>\n`,
  );
}
