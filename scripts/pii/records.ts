// Fields, laid out as forms, tables, logs and data files.

import { between, chance, pick, shuffled, times } from "./chance.ts";
import { capitalised, type Grammar, type Writer } from "./grammar.ts";

type Field = readonly [key: string, value: string];
type Style = (key: string) => string;

const wordsOf = (key: string): string[] =>
  key.replace(/#/g, "no").replace(/['.]/g, "").toLowerCase().match(/\w+/g) ?? [];

const snake: Style = (key) => wordsOf(key).join("_");
const pascal: Style = (key) => wordsOf(key).map(capitalised).join("");
const camel: Style = (key) => pascal(key).replace(/^./, (first) => first.toLowerCase());
const shouted: Style = (key) => snake(key).toUpperCase();
const titled: Style = (key) => key.split(" ").map(capitalised).join(" ");

const IN_CODE: readonly Style[] = [snake, snake, snake, camel, camel, pascal, shouted, (key) => wordsOf(key).join("-")];
const FOR_PEOPLE: readonly Style[] = [
  titled,
  titled,
  titled,
  capitalised,
  capitalised,
  (key) => key,
  (key) => key.toUpperCase(),
];

const oneLine = (value: string): string => value.replace(/,?\n/g, ", ");
const isNumber = (value: string): boolean =>
  /^[\ue000-\ue0ff]?[1-9]\d*[\ue000-\ue0ff]?$|^(?:true|false|null)$/.test(value);
const quoted = (value: string): string => (isNumber(value) && chance(0.6) ? value : JSON.stringify(value));
const ifSpaced = (value: string): string => (/\s/.test(value) && chance(0.8) ? `"${oneLine(value)}"` : oneLine(value));

/** Each lays out fields for people to read. */
const FORMS: readonly ((fields: readonly Field[]) => string)[] = [
  ...times(5, () => (fields: readonly Field[]) => {
    const bullet = pick(["", "", "", "", "- ", "- ", "* ", "• ", "  ", "> ", "1. "]);
    const sign = pick([
      ": ",
      ": ",
      ": ",
      ": ",
      ": ",
      ": ",
      ":",
      " - ",
      " – ",
      ":\n",
      "\t",
      " = ",
      " ",
      ": ... ",
      "\n",
      " | ",
    ]);
    const bold = pick(["", "", "", "", "**"]);
    const line = ([key, value]: Field, i: number): string =>
      `${bullet.replace("1", `${i + 1}`)}${bold}${key}${bold}${sign}${value}`;
    return fields.map(line).join(pick(["\n", "\n", "\n", "\n\n"]));
  }),
  ...times(2, () => (fields: readonly Field[]) => {
    const sign = pick([": ", ": ", ": ", " ", " ", "=", " - ", ":"]);
    return fields
      .map(([key, value]) => key + sign + oneLine(value))
      .join(pick([", ", ", ", "; ", " | ", ". ", " / ", "  "]));
  }),
  (fields) => fields.map(([key, value]) => `| ${key} | ${oneLine(value)} |`).join("\n"),
  (fields) => fields.map(([key, value]) => `<tr><td>${key}</td><td>${value}</td></tr>`).join("\n"),
];

/** Each lays out fields for a program. */
const DATA: readonly ((fields: readonly Field[]) => string)[] = [
  (fields) => `{${fields.map(([key, value]) => `"${key}":${quoted(value)}`).join(",")}}`,
  (fields) => `{${fields.map(([key, value]) => `"${key}": ${quoted(value)}`).join(", ")}}`,
  (fields) => `{\n${fields.map(([key, value]) => `  "${key}": ${quoted(value)}`).join(",\n")}\n}`,
  (fields) => `{${fields.map(([key, value]) => `'${key}': '${oneLine(value)}'`).join(", ")}}`,
  (fields) => `{ ${fields.map(([key, value]) => `${key}: ${quoted(value)}`).join(", ")} }`,
  (fields) => fields.map(([key, value]) => `  ${key}: ${chance(0.4) ? quoted(value) : oneLine(value)}`).join("\n"),
  (fields) =>
    fields.map(([key, value]) => `${key}=${ifSpaced(value)}`).join(pick([" ", " ", "\n", "\n", ", ", ";", "&"])),
  (fields) => {
    const [opening, sign, closing] = pick([
      ["", " = ", ""],
      ["const ", " = ", ";"],
      ["", " := ", ""],
      ["export ", "=", ""],
      ["$", " = ", ";"],
      ["self.", " = ", ""],
      ["--", " ", " \\"],
    ]);
    return fields.map(([key, value]) => opening + key + sign + quoted(value) + closing).join("\n");
  },
  (fields) => fields.map(([key, value]) => `<${key}>${value}</${key}>`).join(pick(["", "\n"])),
  (fields) => fields.map(([key, value]) => `<input name="${key}" value="${oneLine(value)}">`).join("\n"),
  (fields) =>
    `UPDATE accounts SET ${fields.map(([key, value]) => `${key} = '${oneLine(value)}'`).join(pick([", ", " WHERE "]))};`,
];

/** Each writes a table's header, and then a row. */
const TABLES: readonly (readonly [header: (cells: string[]) => string, row: (cells: string[]) => string])[] = [
  ...[",", ",", ", ", ";", "\t", " | ", "   "].map((sign) => {
    const row = (cells: string[]): string => cells.map((cell) => (cell.includes(sign) ? `"${cell}"` : cell)).join(sign);
    return [row, row] as const;
  }),
  [(cells) => `| ${cells.join(" | ")} |\n|${"---|".repeat(cells.length)}`, (cells) => `| ${cells.join(" | ")} |`],
  [(cells) => `INSERT INTO people (${cells.join(", ")}) VALUES`, (cells) => `('${cells.join("', '")}'),`],
];

/** The functions that a grammar's rules call for fields. Its rule `fields` writes lines of `key :: value`. */
export function recordWriters(grammar: Grammar): Record<string, Writer> {
  const read = (rule: string): Field[] =>
    grammar
      .write(rule)
      .split(" ;; ")
      .map((field) => field.split(" :: ") as unknown as Field);

  function laidOut(layouts: typeof FORMS, styles: readonly Style[], most: number): string {
    const style = pick(styles);
    const fields = times(between(1, most), () => read("fields")).flat();
    return pick(layouts)(fields.map(([key, value]) => [style(key), value]));
  }

  function table(): string {
    const columns = [...new Set(shuffled(times(between(2, 5), () => grammar.write("column"))))];
    const [header, row] = pick(TABLES);
    const style = pick([...IN_CODE, ...FOR_PEOPLE]);
    const rows = times(between(1, 4), () => row(columns.map((column) => oneLine(read(column)[0][1]))));
    return [header(columns.map((column) => style(read(column)[0][0]))), ...rows].join("\n");
  }

  let held: Field = ["", ""];
  /** Draws a field and gives its key or its value. The other is then `{value}` or `{key.after}`. */
  const drawn = (rule: string, style: Style, part: 0 | 1) => (): string => {
    const [[key, value]] = read(rule);
    held = [style(key), oneLine(value)];
    return held[part];
  };
  const inProse: Style = (key) => (chance(0.15) ? titled(key) : key);
  return {
    form: () => laidOut(FORMS, FOR_PEOPLE, 7),
    "form.short": () => laidOut(FORMS, FOR_PEOPLE, 2),
    data: () => laidOut(DATA, IN_CODE, 6),
    "data.short": () => laidOut(DATA, IN_CODE, 2),
    table,
    key: drawn("field.spoken", inProse, 0),
    "key.code": drawn("fields", (key) => pick(IN_CODE)(key), 0),
    value: () => held[1],
    "value.first": drawn("field.spoken", inProse, 1),
    "key.after": () => held[0],
  };
}
