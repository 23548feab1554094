import { SpanletError } from "../../../shared/errors.ts";
import type { Origin } from "../example.ts";
import { watchMemory } from "../memory.ts";
import { place, quote } from "../problems.ts";
import type { TextFile } from "../text.ts";
import { classNamer, namesDocuments } from "./classes.ts";
import { COLUMN_FLAGS, type ColumnOption, plainName, usualColumns } from "./column-names.ts";
import { flatten, isScalar, spansIn } from "./json-records.ts";
import { isObject, type JsonObject, jsonValues } from "./json-values.ts";
import { type Annotated, placeSpans } from "./offsets.ts";
import type { Draft, Reading } from "./reader.ts";
import { type Sentence, taggedExamples } from "./tags.ts";

interface Keys {
  readonly text?: string;
  readonly tokens?: string;
  readonly tags?: string;
  readonly spans?: string;
  readonly classes?: string;
  readonly group?: string;
  readonly document?: string;
}

type Entry = readonly [JsonObject, Origin];

const TOKEN_KEYS = ["tokens", "words"];
const TAG_KEYS = ["nertags", "ner", "tags", "labels", "label"];
const SPAN_KEYS = ["label", "labels", "entities", "spans", "ents", "annotations"];
const CLASS_KEYS = ["cats", "accept"];

const isList = (value: unknown): value is unknown[] => Array.isArray(value) && value.length > 0;
const isWordList = (value: unknown): value is unknown[] => isList(value) && value.every(isScalar);
const isSpanList = (value: unknown): boolean => isList(value) && typeof value[0] === "object";
const isClassValue = (value: unknown): boolean => isScalar(value) || isWordList(value) || isObject(value);

/** Finds the keys from the whole file, since one record's `"label": []` could mean no spans or no classes. */
function findKeys(entries: readonly Entry[], { options, textsOnly }: Reading): Keys {
  const seen = new Set<string>();
  for (const [record] of entries) for (const key in record) seen.add(key);
  const names = [...seen];
  const ask = (cause: string, option: ColumnOption): never => {
    const fix = `Give ${COLUMN_FLAGS[option]} one of ${names.slice(0, 20).map(quote).join(", ")}.`;
    throw new SpanletError(`${place(entries[0][1])}: ${cause}. ${fix}`);
  };
  const named = (wanted: readonly string[]): string[] =>
    wanted.flatMap((name) => names.filter((key) => plainName(key) === plainName(name)));
  const asked = (option: ColumnOption): string[] | undefined => {
    const name = options[option];
    return name === undefined ? undefined : [named([name])[0] ?? ask(`there is no key ${quote(name)}`, option)];
  };
  const holding = (keys: readonly string[], test: (value: unknown, record: JsonObject) => boolean): string[] =>
    keys.filter((key) => entries.some(([record]) => test(record[key], record)));
  const usual = (option: "textColumn" | "labelColumn"): string[] => usualColumns(option, names).map((i) => names[i]);

  const [tokens] = holding(asked("textColumn") ?? named(TOKEN_KEYS), isWordList);
  const texts = holding(asked("textColumn") ?? usual("textColumn"), (value) => typeof value === "string");
  if (tokens === undefined && texts.length !== 1) ask("it is not clear which key holds the text", "textColumn");
  if (textsOnly) return { text: texts[0], tokens, group: asked("group")?.[0] };
  const given = asked("labelColumn");
  const oneEach = (value: unknown, record: JsonObject): boolean =>
    isWordList(value) && value.length === (record[tokens] as unknown[] | undefined)?.length;
  const sure = given ? [] : holding(named(["ner_tags"]), isWordList);
  const [tags] = tokens === undefined ? [] : [...sure, ...holding(given ?? named(TAG_KEYS), oneEach)];
  const [spans] = holding(given ?? named(SPAN_KEYS), isSpanList);
  const free = (keys: string[]): string[] =>
    holding(
      keys.filter((key) => key !== tags && key !== spans),
      isClassValue,
    );
  const classes = [given ?? named(CLASS_KEYS), given ?? usual("labelColumn")].map(free).find(isList) ?? [];
  if (classes.length > 1 && !tags && !spans) ask("it is not clear which key holds the class", "labelColumn");
  const keys = { text: texts[0], tokens, tags, spans, classes: classes[0], group: asked("group")?.[0] };
  // A file in which nothing was marked still says that its texts hold no entities.
  if (!tags && !spans && !keys.classes) keys.spans = holding(given ?? named(SPAN_KEYS), Array.isArray)[0];
  const valuesOf = (key: string): string[] =>
    entries.map(([record]) => (isScalar(record[key]) ? `${record[key]}` : ""));
  const count = keys.classes ? new Set(valuesOf(keys.classes)).size : 0;
  const ids = keys.group ? [] : names.filter((key) => /id$/i.test(key)).slice(0, 10);
  return { ...keys, document: ids.find((key) => namesDocuments(key, valuesOf(key), count)) };
}

/** One class, a list of them, or spaCy's `{"good": 1, "bad": 0}`. */
function classesIn(value: unknown): string[] | undefined {
  if (isObject(value)) return Object.keys(value).filter((label) => Number(value[label]) >= 0.5);
  if (Array.isArray(value)) return value.map((label) => String(label).trim()).filter(Boolean);
  return isScalar(value) && String(value).trim() !== "" ? [String(value).trim()] : undefined;
}

/** JSON Lines and JSON arrays: doccano, Prodigy, Label Studio, spaCy, Hugging Face datasets, and the like. */
export function* readJson(file: TextFile, reading: Reading): Generator<Draft> {
  const entries: Entry[] = [];
  for (const [value, origin] of jsonValues(file, reading)) {
    const record = flatten(value, origin, reading);
    watchMemory(file.path);
    if (record) entries.push([record, origin]);
  }
  if (entries.length === 0) return;
  const keys = findKeys(entries, reading);
  const roles = Object.entries(keys).flatMap(([role, key]) => (key === undefined ? [] : `${role} in ${quote(key)}`));
  reading.explain(roles.join(", "));

  const nameOf = classNamer(reading);
  const sentences: Sentence[] = [];
  const texts: Annotated[] = [];
  for (const [record, origin] of entries) {
    const get = (role: keyof Keys): unknown => (keys[role] === undefined ? undefined : record[keys[role]]);
    const word = (role: keyof Keys): string | undefined => (isScalar(get(role)) ? String(get(role)) : undefined);
    const words = (role: keyof Keys): string[] | undefined => {
      const value = get(role);
      return Array.isArray(value) ? value.map(String) : undefined;
    };
    const document = word("document") && `${file.path}#${word("document")}`;
    const common = { labels: classesIn(get("classes"))?.map(nameOf), group: word("group"), document, origin };
    const tokens = words("tokens");
    const tags = words("tags");
    if (tokens && tags) {
      sentences.push({ tokens, tags, ...common });
      continue;
    }
    const written = get("spans") ?? undefined;
    const items = written === undefined ? undefined : Array.isArray(written) ? written : [written];
    const spans = items?.map(spansIn);
    if (spans?.includes(undefined)) {
      const item = quote(JSON.stringify(items?.[spans.indexOf(undefined)]));
      reading.problems.add("bad-span", origin, `${item} is not a span. Write [start, end, "LABEL"].`);
      continue;
    }
    const text = word("text") ?? tokens?.join(" ") ?? "";
    const kept = tokens?.join(" ") === text ? tokens : undefined;
    texts.push({ text, tokens: kept, spans: spans?.flatMap((span) => span ?? []), ...common });
  }
  yield* taggedExamples(sentences, reading);
  yield* placeSpans(texts, reading);
}
