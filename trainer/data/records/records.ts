// The one path from records to examples, whether they came from a table, a sheet, Parquet, YAML or JSON.

import { quote } from "../problems.ts";
import { groupBy } from "../tally.ts";
import { classesOf, labelNamer, namesDocuments } from "./classes.ts";
import { type Choice, choiceOf, type Entry, type Field, isLabelName, mostly, titleOf } from "./fields.ts";
import { parseMarkup } from "./markup.ts";
import { type Annotated, placeSpans, type WrittenSpan } from "./offsets.ts";
import type { Draft, Reading } from "./reader.ts";
import { chooseRoles, chooseText, type Roles } from "./roles.ts";
import { itemsIn } from "./shapes.ts";
import { spanItems, spansIn } from "./spans.ts";
import { type Sentence, taggedExamples } from "./tags.ts";
import { readTokenRows } from "./token-rows.ts";
import { fromTool } from "./tools.ts";
import { decoded, isScalar, type JsonObject, stringOf } from "./values.ts";

/** If each record is one span, with its offsets in fields of their own, this gives a record for each text. */
function gatherSpans(entries: readonly Entry[], choice: Choice): Entry[] | undefined {
  const spanOf = (record: JsonObject): WrittenSpan | undefined =>
    spansIn(Object.fromEntries(Object.entries(record).filter(([, value]) => isScalar(value))))?.[0];
  if (choice.labels || !entries.slice(0, 100).some(({ record }) => spanOf(record))) return undefined;
  // Numbers that no text is long enough for, such as times, are no offsets.
  const fields = choice.fields.filter(
    (field) =>
      !isLabelName(field.name) &&
      mostly(field, (value, record) => (spanOf(record)?.end ?? 0) <= `${value}`.length, 0.9),
  );
  const text = fields.length > 0 && chooseText({ ...choice, fields }).text;
  if (!text) return undefined;
  const isBlank = (record: JsonObject): boolean =>
    Object.keys(record).every((key) => !/start|begin|from/i.test(key) || !stringOf(record[key]));
  return Array.from(groupBy(entries, ({ record }) => record[text.key]).values(), (rows) => {
    // A text with no entities has a row whose offsets are empty.
    const spans = rows.flatMap(({ record }) => (isBlank(record) ? [] : { ...record, [text.key]: undefined }));
    return { ...rows[0], record: { ...rows[0].record, text: rows[0].record[text.key], spans } };
  });
}

/** A record's spans: undefined if it was not annotated, and null if one of them cannot be read. */
function spansOf(
  { record, origin, annotated }: Entry,
  fields: readonly Field[],
  nameOf: (label: string) => string,
  { problems }: Reading,
): WrittenSpan[] | undefined | null {
  let spans: WrittenSpan[] | undefined;
  for (const { key } of fields) {
    const value = decoded(record[key]);
    if (value === undefined && !annotated) continue;
    spans ??= [];
    for (const item of spanItems(value)) {
      const found = spansIn(item, nameOf);
      if (!found) {
        problems.add("bad-span", origin, `${quote(JSON.stringify(item))} is not a span. Write [start, end, "LABEL"].`);
        return null;
      }
      spans.push(...found);
    }
  }
  return spans;
}

/** Each record's example, with its tags or its spans as they were written. */
function draftsOf(
  entries: readonly Entry[],
  roles: Roles,
  choice: Choice,
  reading: Reading,
): (Annotated & Partial<Sentence>)[] {
  const { fields, group, isTable } = choice;
  const classes = classesOf(entries, roles.classes ?? [], reading);
  const free = group ? [] : fields.filter((field) => !Object.values(roles).flat().includes(field));
  const document = free.find((field) => namesDocuments(entries, field, classes));
  const uses = Object.entries({ ...roles, document }).map(([role, some = []]) => [
    role,
    [some].flat().map(titleOf).join(" + "),
  ]);
  reading.explain(uses.flatMap(([role, titles]) => (titles ? `${role} in ${titles}` : [])).join(", "));

  const nameOf = labelNamer(reading);
  return entries
    .map((entry, i) => {
      const { record, origin } = entry;
      const cell = (field?: Field): unknown => field && record[field.key];
      const id = stringOf(cell(document));
      const listed = decoded(cell(roles.tokens));
      const tokens = itemsIn(listed ?? cell(roles.tags && roles.text));
      if (typeof listed === "string") {
        reading.problems.add("bad-row", origin, `${quote(listed)} is not a whole list of tokens.`);
        return undefined;
      }
      const tags = tokens && itemsIn(cell(roles.tags), true);
      const written = String(cell(roles.markup) || (cell(roles.text) ?? tokens?.join(" ") ?? ""));
      // Offsets count the text as it is in its cell, padding and all.
      const trimmed = isTable && !roles.spans?.length ? written.trim().replaceAll("\r\n", "\n") : written;
      const { text, spans } = roles.markup
        ? parseMarkup(trimmed)
        : { text: trimmed, spans: spansOf(entry, roles.spans ?? [], nameOf, reading) };
      return spans === null
        ? undefined
        : {
            text,
            tokens: tags || tokens?.join(" ") === text ? tokens : undefined,
            tags,
            spans,
            labels: classes[i],
            group: stringOf(cell(group)) || undefined,
            document: id ? `${origin.file}#${id}` : undefined,
            origin,
          };
    })
    .filter((draft) => draft !== undefined);
}

/** Turns one file's records into examples. A table also gives the keys of its columns, in their order. */
export function readRecords(all: readonly Entry[], given: Reading, columns?: readonly string[]): Iterable<Draft> {
  const tool = fromTool(all, given);
  const { entries } = tool;
  if (entries.length === 0) return [];
  const reading = { ...given, options: tool.options ?? given.options };
  const choice = choiceOf(entries, reading.options, columns);
  const tokenRows = readTokenRows(entries, choice, reading);
  if (tokenRows) return tokenRows;
  const gathered = !reading.textsOnly && gatherSpans(entries, choice);
  if (gathered)
    return readRecords(gathered, {
      ...reading,
      options: { ...reading.options, textColumn: "text", labelColumn: "spans" },
    });

  const roles = chooseRoles(choice, tool, reading);
  const drafts = draftsOf(entries, roles, choice, reading);
  if (roles.tags) {
    const sentences = drafts.filter(({ tags }) => tags) as Sentence[];
    return [...taggedExamples(sentences, reading), ...drafts.filter(({ tags }) => !tags)];
  }
  if (!roles.spans?.length) return drafts;
  // Older exports of doccano, which counts UTF-16 units, have nothing but an id to tell them by.
  const ambiguous = "id" in entries[0].record && !reading.options.spanOffsets;
  return placeSpans(drafts, reading, ambiguous);
}
