// What the exports of Label Studio, Prodigy and doccano mean beyond the shapes of their values.

import { OFFSET_UNITS } from "../../../shared/text/offsets.ts";
import type { Origin } from "../example.ts";
import type { DataOptions } from "../options.ts";
import { quote, unreadLabels } from "../problems.ts";
import { groupBy } from "../tally.ts";
import type { Entry } from "./fields.ts";
import type { Reading } from "./reader.ts";
import { isObject, type JsonObject, listOf, stringOf } from "./values.ts";

export interface Export {
  readonly entries: readonly Entry[];
  /** The keys that hold the annotators' answers, if the export tells them from what was imported. */
  readonly questions?: ReadonlySet<string>;
  /** Whether the user named the questions, so that a usual name is no reason to prefer one. */
  readonly freelyNamed?: boolean;
  /** The user's options, with the tool's conventions for those that were not given. */
  readonly options?: DataOptions;
}

/** Label Studio's tasks, each by its ground truth or else its last annotation that was not cancelled. */
function fromLabelStudio(tasks: readonly Entry[], { options, problems, textsOnly }: Reading): Export {
  const questions = new Set<string>();
  let unread: { origin: Origin; type: string } | undefined;
  const entries = tasks.flatMap(({ record: task, origin }) => {
    const all = listOf(task.annotations ?? task.completions).filter(isObject);
    const done = all.filter((annotation) => !annotation.was_cancelled);
    if (all.length > 0 && done.length === 0) {
      problems.add("rejected", origin, "every annotation of the task was cancelled.");
      return [];
    }
    const chosen = done.find((annotation) => annotation.ground_truth) ?? done.at(-1);
    for (const _ of done.slice(1))
      problems.add("other-annotation", origin, "the task has a later one, or a ground truth.");
    const answers = new Map<string, unknown[]>();
    for (const { type, value, from_name = type } of listOf(chosen?.result).filter(isObject)) {
      const key = String(from_name);
      const kinds = isObject(value) && "start" in value ? /labels$/ : /^(choices|taxonomy|rating)$|labels$/;
      if (isObject(value) && Object.keys(value).some((kind) => kinds.test(kind))) {
        answers.set(key, answers.get(key) ?? []);
        answers.get(key)?.push(value);
        questions.add(key);
      } else {
        unread ??= { origin, type: quote(String(type)) };
        problems.add("other-annotation", origin, `a result of type ${quote(String(type))} is no span or class.`);
      }
    }
    return { data: task.data as JsonObject, answers, origin, annotated: chosen !== undefined };
  });
  const wanted = !textsOnly && !options.labelColumn;
  if (wanted && unread && questions.size === 0) {
    throw unreadLabels(
      unread.origin,
      `a result has the type ${unread.type}`,
      "For the texts alone, pass --label-column none.",
    );
  }
  // What was imported beside the text is not an answer, even under a question's name.
  const unanswered = Object.fromEntries([...questions].map((key) => [key, undefined]));
  const flat = entries.map(({ data, answers, ...rest }) => ({
    ...rest,
    record: { ...data, ...unanswered, ...Object.fromEntries(answers) },
  }));
  return { entries: flat, questions, freelyNamed: true };
}

/** Label Studio's CSV and JSON-MIN have a record for each annotation, of which a task's last is read. */
function fromShortLabelStudio(all: readonly Entry[], { problems }: Reading): Export {
  const tasks = groupBy(all, (entry) => stringOf(entry.record.id) || entry);
  const entries = Array.from(tasks.values(), (annotations) => {
    for (const { origin } of annotations.slice(0, -1))
      problems.add("other-annotation", origin, "the task has a later one.");
    const last = annotations[annotations.length - 1];
    return { ...last, annotated: stringOf(last.record.annotation_id) !== "" };
  });
  return { entries, freelyNamed: true };
}

/** A row of Prodigy that asks whether the whole text has one class. */
const isBinaryQuestion = ({ record: { label, accept, spans, answer, _view_id } }: Entry): boolean =>
  typeof label === "string" &&
  !accept &&
  (answer === "accept" || answer === "reject") &&
  (!listOf(spans).length || _view_id === "classification");

/** The answers about each text, as its classes. A lone class `X` needs an opposite to be learned against: `NOT_X`. */
function fromYesOrNo(rows: readonly Entry[]): Entry[] {
  const asked = new Set(rows.map(({ record }) => record.label));
  return Array.from(groupBy(rows, (entry) => entry.record.text ?? entry).values(), (answers) => {
    const [{ record, origin }] = answers;
    const cats = Object.fromEntries(answers.map(({ record }) => [record.label, Number(record.answer === "accept")]));
    if (asked.size === 1) cats[`NOT_${record.label}`] = 1 - cats[String(record.label)];
    return { record: { ...record, label: undefined, spans: undefined, cats }, origin };
  });
}

function fromProdigy(all: readonly Entry[], { problems }: Reading): Export {
  const accepted = all.flatMap((entry) => {
    if (isBinaryQuestion(entry)) return [];
    const { answer } = entry.record;
    // Prodigy leaves out `spans` where it was accepted that there are none.
    if (answer !== "reject" && answer !== "ignore")
      return answer === "accept"
        ? { ...entry, record: { spans: entry.record.accept ? undefined : [], ...entry.record }, annotated: true }
        : entry;
    problems.add("rejected", entry.origin, `the answer is ${quote(answer)}.`);
    return [];
  });
  return { entries: [...fromYesOrNo(all.filter(isBinaryQuestion)), ...accepted] };
}

/** Where some tools keep the text: Label Studio before annotation, Argilla, and the DSTC8 and PolyAI dialogue sets. */
const WRAPPERS = ["data", "inputs", "fields", "userInput"];

/** Recognises a tool by the keys that it always writes, and brings its records to one flat shape. */
export function fromTool(entries: readonly Entry[], reading: Reading): Export {
  const first = entries[0]?.record ?? {};
  if (isObject(first.data) && (first.annotations || first.completions)) return fromLabelStudio(entries, reading);
  const wrapper = WRAPPERS.find((key) => isObject(first[key]) && !first.text);
  if (wrapper) {
    const annotated = wrapper === "userInput";
    const unwrapped = ({ record: { [wrapper]: inner, ...outer }, origin }: Entry): Entry => ({
      record: { ...(inner as JsonObject), ...outer },
      origin,
      annotated,
    });
    return { entries: entries.map(unwrapped) };
  }
  // To predict, every row is wanted.
  if (reading.textsOnly) return { entries };
  if (entries.some(({ record }) => "annotation_id" in record && "annotator" in record))
    return fromShortLabelStudio(entries, reading);
  if (entries.some(({ record: { answer } }) => answer === "accept" || answer === "reject") && !("question" in first)) {
    return fromProdigy(entries, reading);
  }
  const isDoccano = "id" in first && ("Comments" in first || ("entities" in first && "relations" in first));
  // What `convert` and `predict` write names its unit.
  const unit = OFFSET_UNITS.find((name) => name === first.offsets) ?? (isDoccano ? "utf16" : undefined);
  const { spanOffsets = unit, labelSeparator = isDoccano ? "#" : undefined } = reading.options;
  return { entries, options: { ...reading.options, spanOffsets, labelSeparator } };
}
