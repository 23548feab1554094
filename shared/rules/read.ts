import { SpanletError } from "../errors.ts";
import type { Action } from "./match.ts";
import { LONGEST_PHRASE, PhraseTable } from "./phrases.ts";
import type { RegexRule } from "./regex.ts";

/** A rules file as plain data, which a build can store. */
export interface CompiledRules {
  /** What the phrases do. */
  readonly actions: readonly Action[];
  readonly phrases: ArrayBuffer;
  readonly regexes: readonly RegexRule[];
}

interface Line extends Action {
  readonly phrases?: readonly string[];
  readonly pattern?: string;
  readonly regex?: string;
  readonly ignore_case?: boolean;
}

type Field = readonly [wanted: string, accepts: (value: unknown) => boolean];

const isText = (value: unknown): boolean => typeof value === "string" && value.trim() !== "";
const FLAG: Field = ["true or false", (value) => typeof value === "boolean"];

/** `pattern` and `id` are as in the files of spaCy's entity ruler. */
const FIELDS = new Map<string, Field>([
  ["label", ["a name with no space around it", (value) => isText(value) && value === String(value).trim()]],
  ["phrases", ["a list of strings, none of them blank", (value) => Array.isArray(value) && value.every(isText)]],
  ["pattern", ['one phrase, as a string. For several use "phrases", and for a token pattern, "regex"', isText]],
  ["regex", ["a regular expression, as a string", isText]],
  ["ignore_case", FLAG],
  ["override", FLAG],
  ["id", ["anything", () => true]],
]);

const EXAMPLE = 'Write each rule on one line, as {"label": "ORG", "phrases": ["Acme"]}.';

function parseLine(text: string): Line {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch (error) {
    const escapes = /\\[^"\\/bfnrtu]/.test(text) ? " In JSON, each backslash is written twice." : "";
    throw new SpanletError(`this is not JSON (${(error as Error).message}). ${EXAMPLE}${escapes}`);
  }
  if (parsed?.constructor !== Object) throw new SpanletError(`this is not a JSON object. ${EXAMPLE}`);
  const given = Object.entries(parsed).filter(([, value]) => value !== null);
  for (const [key, value] of given) {
    const field = FIELDS.get(key);
    if (!field) throw new SpanletError(`a rule has no field "${key}". Use: ${[...FIELDS.keys()].join(", ")}.`);
    if (!field[1](value)) throw new SpanletError(`"${key}" must be ${field[0]}.`);
  }
  const line: Partial<Line> = Object.fromEntries(given);
  const { label, phrases, pattern, regex } = line;
  if (!label || [phrases, pattern, regex].filter(Boolean).length !== 1) {
    throw new SpanletError(`a rule needs a "label", and one of "phrases", "pattern" and "regex". ${EXAMPLE}`);
  }
  // Taken as written, either would match nothing, and nobody would know.
  if (pattern && /\\\w|\[.-.|\{\d/.test(pattern)) {
    throw new SpanletError('"pattern" is a phrase, but this looks like an expression. Use "regex", or else "phrases".');
  }
  if (regex?.includes("\b")) throw new SpanletError('in JSON "\\b" is a backspace. For a word boundary write "\\\\b".');
  return { ...line, label };
}

async function checked(rule: RegexRule): Promise<RegexRule> {
  const { regexFinder } = await import("./regex.ts");
  try {
    regexFinder(rule);
    return rule;
  } catch (error) {
    throw new SpanletError(`${(error as Error).message}. Use RE2 syntax, which has no look-around or back-references.`);
  }
}

/** Reads a rules file: a JSON object on each line. `name` is what messages call it. */
export async function compileRules(text: string, name: string): Promise<CompiledRules> {
  const table = new PhraseTable();
  const actions: Action[] = [];
  const numbers = new Map<string, number>();
  const regexes: RegexRule[] = [];

  function addPhrases({ label, override, phrases, pattern = "", ignore_case = false }: Line): void {
    const key = `${override} ${label}`;
    const action = numbers.get(key) ?? actions.push({ label, override }) - 1;
    numbers.set(key, action);
    for (const phrase of phrases ?? [pattern]) {
      const length = table.add(phrase, ignore_case, action);
      if (length > 0 && length <= LONGEST_PHRASE) continue;
      const start = JSON.stringify(phrase.slice(0, 40));
      throw new SpanletError(`the phrase that starts ${start} has ${length} tokens. Give it 1 to ${LONGEST_PHRASE}.`);
    }
  }

  for (const [index, written] of text.split(/\r\n?|\n/).entries()) {
    if (written.trim() === "") continue;
    try {
      const line = parseLine(written.trim());
      const { label, override, regex, ignore_case: ignoreCase = false } = line;
      if (regex) regexes.push(await checked({ label, override, regex, ignoreCase }));
      else addPhrases(line);
    } catch (error) {
      throw error instanceof SpanletError ? new SpanletError(`${name}:${index + 1}: ${error.message}`) : error;
    }
  }
  return { actions, phrases: table.bytes(), regexes };
}
