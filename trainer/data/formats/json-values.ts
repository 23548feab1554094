import { SpanletError } from "../../../shared/errors.ts";
import type { Origin } from "../example.ts";
import { linesOf } from "../lines.ts";
import { printable } from "../problems.ts";
import type { TextFile } from "../text.ts";
import type { Reading } from "./reader.ts";

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const isJson = ({ text }: TextFile): boolean =>
  /^\s*(\[\s*){0,2}(\{\s*"|(?<=\[\s*)".*",\s*\{)/s.test(text.slice(0, 1e4));

/** The line on which each object or array in the outermost array opens. */
function itemLines(text: string): number[] {
  const lines: number[] = [];
  let line = 1;
  let depth = 0;
  let quoted = false;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === "\\") at++;
    else if (char === '"') quoted = !quoted;
    else if (char === "\n") line++;
    else if (!quoted && (char === "]" || char === "}")) depth--;
    else if (!quoted && (char === "[" || char === "{") && depth++ === 1) lines.push(line);
  }
  return lines;
}

function parseWhole({ path, text }: TextFile): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as SyntaxError;
    // V8 gives a position, or else quotes the ten characters on each side of the fault.
    const around = /, (?:\.\.\.)?"(.*)"(?:\.\.\.)? is not/s.exec(message)?.[1];
    const position = Number(/position (\d+)/.exec(message)?.[1] ?? (around ? text.indexOf(around) + 10 : text.length));
    const line = text.slice(0, position).split("\n").length;
    throw new SpanletError(
      `${path}:${line}: this is not valid JSON (${printable(message)}). Correct it, or export it again.`,
    );
  }
}

/** The records that some tools wrap in an object, as in `{"classes": [...], "annotations": [...]}`. */
function wrappedItems(value: unknown): unknown[] | undefined {
  if (!isObject(value) || Object.values(value).some(isObject) || "text" in value || "tokens" in value) return undefined;
  const isRecord = (item: unknown): boolean =>
    Array.isArray(item)
      ? typeof item[0] === "string" && isObject(item[1])
      : isObject(item) && "text" in item && !("start" in item);
  return Object.values(value).find((items) => Array.isArray(items) && isRecord(items[0])) as unknown[] | undefined;
}

/** The records of a JSON Lines file, or of a JSON array. */
export function* jsonValues(file: TextFile, { problems }: Reading): Generator<[unknown, Origin]> {
  const { path, text } = file;
  // One value that spans the file is an array of records, or has only its opening bracket on the first line.
  if (/^\s*(\[\s*[[{\]]|[[{][ \t]*[\r\n])/.test(text)) {
    const whole = parseWhole(file);
    const lines = Array.isArray(whole) ? itemLines(text) : [];
    const items = Array.isArray(whole) ? whole : (wrappedItems(whole) ?? [whole]);
    for (const [i, item] of items.entries()) yield [item, { file: path, line: lines[i] ?? 1, item: i + 1 }];
    return;
  }
  for (const [row, line] of linesOf(file)) {
    if (row.trim() === "") continue;
    let value: unknown;
    try {
      value = JSON.parse(row);
    } catch (error) {
      const cause = `this is not valid JSON (${printable((error as SyntaxError).message)}).`;
      problems.add("bad-row", { file: path, line }, `${cause} Write one whole record on each line.`);
      continue;
    }
    const items = wrappedItems(value);
    if (!items) yield [value, { file: path, line }];
    else for (const [i, item] of items.entries()) yield [item, { file: path, line, item: i + 1 }];
  }
}
