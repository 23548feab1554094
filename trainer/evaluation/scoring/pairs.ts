// Reads the data of readers and summarisers: texts, each with the texts that a model should give for it.

import { SpanletError } from "../../../shared/errors.ts";
import type { Origin } from "../../data/example.ts";
import { isJson, isObject, type JsonObject, jsonValues } from "../../data/formats/json-values.ts";
import type { DataOptions } from "../../data/options.ts";
import { Problems } from "../../data/problems.ts";
import { findFiles, firstOf } from "../../data/sources.ts";
import { readTextFile } from "../../data/text.ts";

export interface Pair {
  readonly origin: Origin;
  readonly id?: string;
  readonly text: string;
  readonly question?: string;
  /** Any of them is right. A question that has no answer has none. */
  readonly references: readonly string[];
}

/** The usual names of a record's text and of its references. */
const KEYS = {
  qa: { text: ["context", "text"], references: ["answers", "answer"] },
  summarize: {
    text: ["text", "document", "article", "source", "dialogue"],
    references: ["summary", "highlights", "target", "abstract", "summary1", "summary2", "summary3"],
  },
};

type PairTask = keyof typeof KEYS;

const objectsIn = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);

/** SQuAD nests questions in paragraphs, and those in articles. Any other value is one record. */
function recordsIn(value: unknown): unknown[] {
  if (!isObject(value) || !Array.isArray(value.data)) return [value];
  return objectsIn(value.data).flatMap((article) =>
    "paragraphs" in article
      ? objectsIn(article.paragraphs).flatMap(({ context, qas }) => objectsIn(qas).map((one) => ({ context, ...one })))
      : article,
  );
}

/** Of a string, a list, or an object with `text`, however they nest. Undefined if there is anything else. */
function stringsIn(value: unknown): string[] | undefined {
  if (typeof value === "string") return [value];
  if (isObject(value)) return stringsIn(value.text);
  const lists = Array.isArray(value) ? value.map(stringsIn) : [undefined];
  return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
}

/** The pair in a record, or what it lacks. */
function pairOf(
  task: PairTask,
  record: JsonObject,
  options: DataOptions,
  scored: boolean,
): Omit<Pair, "origin"> | string {
  const textKeys = options.textColumn ? [options.textColumn] : KEYS[task].text;
  const referenceKeys = options.labelColumn ? [options.labelColumn] : KEYS[task].references;
  const found = (keys: readonly string[]): string[][] =>
    keys.map((key) => stringsIn(record[key])).filter((list) => list !== undefined);
  const [[sentences], references] = [found(textKeys), found(referenceKeys)];
  const { id, question } = record;
  if (!sentences) return `"${textKeys[0]}". Name the key of its text with --text-column`;
  if (task === "qa" && (typeof question !== "string" || question.trim() === "")) return '"question". Give it one';
  if (scored && (task === "qa" ? references : references.flat()).length === 0) {
    return `"${referenceKeys[0]}". Name the key of what is right with --label-column`;
  }
  return {
    id: id === undefined ? undefined : String(id),
    text: sentences.join(" "),
    question: task === "qa" ? (question as string) : undefined,
    references: references.flat(),
  };
}

/** From SQuAD's JSON, a JSON array or JSON Lines. With `scored`, every record must have its references. */
export async function readPairs(
  task: PairTask,
  sources: readonly string[],
  options: DataOptions,
  scored: boolean,
): Promise<{ pairs: Pair[]; paths: string[] }> {
  const problems = new Problems(options.skipInvalid);
  const reading = { options, problems, companions: [], textsOnly: !scored, explain() {} };
  const pairs: Pair[] = [];
  const paths: string[] = [];
  for (const source of sources) {
    const files = await findFiles(source, options, problems);
    const parts = firstOf(
      files.map(({ part }) => part),
      ["test", "dev"],
    );
    paths.push(...files.filter(({ part }) => parts.includes(part)).map(({ path }) => path));
  }
  for (const path of paths) {
    const file = await readTextFile(path, options);
    if (!isJson(file)) throw new SpanletError(`${path} is not JSON. Give this model JSON Lines, or SQuAD's JSON.`);
    for (const [value, place] of jsonValues(file, reading)) {
      const records = recordsIn(value);
      for (const [i, record] of records.entries()) {
        const origin = records.length > 1 ? { ...place, item: i + 1 } : place;
        const pair = pairOf(task, isObject(record) ? record : {}, options, scored);
        if (typeof pair === "string") problems.add("bad-row", origin, `the record has no ${pair}.`);
        else pairs.push({ origin, ...pair });
      }
    }
  }
  problems.throwErrors();
  for (const line of problems.summary()) console.error(line);
  if (pairs.length === 0) throw new SpanletError(`${sources.join(", ")} holds no examples. Check the path.`);
  return { pairs, paths };
}
