import { rounded } from "../../../shared/input.ts";
import type { Classification, Classifier, Entity, Tagger, Tagging } from "../../../shared/model.ts";
import { quoted, refusal } from "../../http/errors.ts";
import { type Control, controlsFor } from "./config.ts";

interface Prediction {
  readonly score: number;
  readonly result: Iterable<object>;
}

type Data = Readonly<Record<string, unknown>>;

/** Where Label Studio puts the lines of a plain text file. */
const UNNAMED = "$undefined$";

function textIn(data: Data, key: string): string | undefined {
  const nested = (): unknown => key.split(".").reduce<unknown>((inner, step) => (inner as Data)?.[step], data);
  const text = data[key] ?? nested() ?? data[UNNAMED];
  // A table's cell that holds only digits is imported as a number.
  return typeof text === "string" || typeof text === "number" ? String(text) : undefined;
}

function* regionsOf(entities: readonly Entity[], { from_name, to_name, names }: Control): Generator<object> {
  for (const [i, { start, end, text, label, score }] of entities.entries()) {
    // Nested entities can share a start, and regions with one id would be merged.
    const id = entities[i - 1]?.start === start ? `s${start}-${i}` : `s${start}`;
    const value = { start, end, text, labels: [names.get(label)] };
    yield { id, from_name, to_name, type: "labels", score, value };
  }
}

function spansOf(all: readonly Entity[], control: Control): Prediction {
  const entities = all.filter(({ label }) => control.names.has(label));
  const mean = entities.reduce((sum, { score }) => sum + score, 0) / (entities.length || 1);
  return { score: rounded(mean), result: regionsOf(entities, control) };
}

function choicesOf({ label, labels = [], selected }: Partial<Classification>, control: Control): Prediction {
  const { from_name, to_name, multiple, names } = control;
  const apply = labels.filter((one) => names.has(one.label) && (selected ?? [label]).includes(one.label));
  if (apply.length === 0) return { score: 0, result: [] };
  const choices = [...new Set(apply.slice(0, multiple ? undefined : 1).map((one) => names.get(one.label)))];
  return { score: apply[0].score, result: [{ from_name, to_name, type: "choices", value: { choices } }] };
}

function* resultsOf(parts: readonly Prediction[]): Generator<object> {
  for (const { result } of parts) yield* result;
}

/** With two controls, the score is that of the less certain one that has a result. */
function predictionOf(answer: Partial<Tagging>, controls: readonly Control[]): Prediction {
  const parts = controls.map((control) =>
    control.type === "labels" ? spansOf(answer.entities ?? [], control) : choicesOf(answer, control),
  );
  const scores = parts.map(({ score }) => score).filter((score) => score > 0);
  return { score: scores.length > 0 ? Math.min(...scores) : 0, result: resultsOf(parts) };
}

/**
 * A prediction for each task, in the terms of the project's labelling interface. Label Studio drops all of them at an
 * error, so a task without text gets an empty one, and any number of tasks is taken, `batchSize` at a time.
 */
export async function predictTasks(
  model: Tagger | Classifier,
  config: string,
  tasks: readonly { readonly data: Data }[],
  batchSize: number,
): Promise<Prediction[]> {
  const controls = controlsFor(config, model);
  const [{ key }] = controls;
  const texts = tasks.map(({ data }) => textIn(data, key));
  if (texts.length > 0 && texts.every((text) => text === undefined)) {
    throw refusal(422, `No task's "data" has text under ${quoted(key)}, which the <Text> names. Add it.`);
  }
  const batches: Prediction[][] = [];
  for (let from = 0; from < texts.length; from += batchSize) {
    const batch = texts.slice(from, from + batchSize).map((text) => text ?? "");
    const answers = await model.predictMany(batch, { offsets: "codepoint" });
    batches.push(answers.map((answer) => predictionOf(answer, controls)));
  }
  return batches.flat();
}
