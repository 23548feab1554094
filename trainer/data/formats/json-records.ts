import type { Origin } from "../example.ts";
import { quote } from "../problems.ts";
import { isObject, type JsonObject } from "./json-values.ts";
import type { WrittenSpan } from "./offsets.ts";
import type { Reading } from "./reader.ts";

const asArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : value == null ? [] : [value]);

/** The offsets of a span may be numbers, or numbers in quotation marks. */
const asOffset = (value: unknown): number =>
  typeof value === "string" && /^\d+$/.test(value) ? Number(value) : (value as number);

/** The spans of `[start, end, label]`, or of an object with any tool's names for those; undefined if it is neither. */
export function spansIn(value: unknown): WrittenSpan[] | undefined {
  const fields = Array.isArray(value) ? { start: value[0], end: value[1], label: value[2] } : value;
  if (!isObject(fields)) return undefined;
  const range = asArray(fields.span);
  const start = asOffset(fields.start ?? fields.start_offset ?? fields.startOffset ?? fields.begin ?? range[0]);
  const end = asOffset(fields.end ?? fields.end_offset ?? fields.endOffset ?? range[1]);
  const labels = asArray(
    fields.label ?? fields.labels ?? fields.type ?? fields.entity ?? fields.entity_group ?? fields.tag,
  );
  const words = fields.text ?? fields.name ?? fields.word;
  const mention = typeof words === "string" ? words : undefined;
  const named = labels.length > 0 && labels.every((label) => isScalar(label) && String(label).trim() !== "");
  if (!Number.isInteger(start) || !Number.isInteger(end) || !named) return undefined;
  return labels.map((label) => ({ start, end, label: String(label).trim(), mention }));
}

export const isScalar = (value: unknown): value is string | number | boolean =>
  ["string", "number", "boolean"].includes(typeof value);

/** A Label Studio task, by its ground truth or else its last annotation that was not cancelled. */
function fromLabelStudio(task: JsonObject, origin: Origin, { problems }: Reading): JsonObject | undefined {
  const data = task.data as JsonObject;
  const all = asArray(task.annotations ?? task.completions).filter(isObject);
  const done = all.filter((annotation) => !annotation.was_cancelled);
  if (all.length > 0 && done.length === 0) {
    problems.add("rejected", origin, "every annotation of the task was cancelled.");
    return undefined;
  }
  const chosen = done.find((annotation) => annotation.ground_truth) ?? done.at(-1);
  const strings = Object.values(data).filter((value) => typeof value === "string");
  const fields = strings.length === 1 ? { text: strings[0], ...data } : data;
  // What was imported beside the text is not an annotation, even if it is called `label`.
  const record = { ...fields, label: undefined, labels: undefined };
  if (!chosen) return record;
  for (const other of done) {
    if (other !== chosen)
      problems.add("other-annotation", origin, "the task has a later annotation, or a ground truth.");
  }
  const entities: unknown[] = [];
  const cats: unknown[] = [];
  for (const { type, value } of asArray(chosen.result).filter(isObject)) {
    if (isObject(value) && "labels" in value) entities.push(value);
    else if (isObject(value) && "choices" in value && !("start" in value)) cats.push(...asArray(value.choices));
    else
      problems.add(
        "other-annotation",
        origin,
        `a result of type ${quote(String(type))} is neither a span nor a class.`,
      );
  }
  return { ...record, entities, cats };
}

/** Brings each tool's record to one flat shape. Undefined if it is left out, which is then accounted for. */
export function flatten(value: unknown, origin: Origin, reading: Reading): JsonObject | undefined {
  if (Array.isArray(value) && typeof value[0] === "string" && isObject(value[1]))
    return { ...value[1], text: value[0] };
  if (value === null) return { text: "" };
  if (!isObject(value)) {
    const fix = 'Write an object, such as {"text": "...", "label": ...}.';
    reading.problems.add("bad-row", origin, `${quote(JSON.stringify(value))} is not a record. ${fix}`);
    return undefined;
  }
  if (isObject(value.data)) return fromLabelStudio(value, origin, reading);
  if (value.answer === "reject" || value.answer === "ignore") {
    reading.problems.add("rejected", origin, `the answer is ${quote(value.answer)}.`);
    return undefined;
  }
  // Prodigy leaves out `spans` where it was accepted that there are none.
  return value.answer === "accept" ? { spans: [], ...value } : value;
}
