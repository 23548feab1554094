import * as z from "zod/mini";
import { SpanletError } from "../errors.ts";
import { CHECKSUM_NAMES, RECOGNISER_NAMES } from "../recognisers/names.ts";
import { tokenPattern } from "./token-patterns.ts";

const EXAMPLE = 'Write each rule on one line, as {"label": "ORG", "phrases": ["Acme"]}.';
const NEEDS = `a rule needs a "label", and one of "phrases", "pattern", "regex" and "recogniser". ${EXAMPLE}`;
const NAME = '"label" must be a name with no space around it.';
const LIST = '"phrases" must be a list of strings, none of them blank.';

const isPhraseList = (value: unknown): boolean =>
  Array.isArray(value) && value.every((phrase) => typeof phrase === "string" && phrase.trim() !== "");

const nonBlank = (error: string) => z.string(error).check(z.regex(/\S/, error));
const flag = (name: string) => z.optional(z.boolean(`"${name}" must be true or false.`));
const oneOf = <Name extends string>(field: string, names: readonly Name[]) =>
  z.optional(
    z.custom<Name>((value) => names.includes(value as Name), `"${field}" must be one of: ${names.join(", ")}.`),
  );

/** `pattern` and `id` are as in the files of spaCy's entity ruler. */
const FIELDS = {
  label: z
    .string({ error: ({ input }) => (input === undefined ? NEEDS : NAME) })
    .check(z.refine((label) => label !== "" && label === label.trim(), NAME)),
  // One check of the whole list: a schema for each of thousands of phrases would slow a command's start.
  phrases: z.optional(z.custom<string[]>(isPhraseList, LIST)),
  // Taken as written, what the two refinements refuse would match nothing, and nobody would know.
  pattern: z.optional(
    nonBlank('"pattern" must be one phrase, or a token pattern. For several phrases use "phrases".').check(
      z.refine(
        (pattern) => !/\\\w|\[.-.|\{\d/.test(pattern),
        '"pattern" is a phrase, but this looks like an expression. Use "regex", or else "phrases".',
      ),
    ),
  ),
  regex: z.optional(
    nonBlank('"regex" must be a regular expression, as a string.').check(
      z.refine((regex) => !regex.includes("\b"), 'in JSON "\\b" is a backspace. For a word boundary write "\\\\b".'),
    ),
  ),
  recogniser: oneOf("recogniser", RECOGNISER_NAMES),
  checksum: oneOf("checksum", CHECKSUM_NAMES),
  ignore_case: flag("ignore_case"),
  override: flag("override"),
  id: z.optional(z.unknown()),
};

const ruleWith = <Fields extends z.core.$ZodLooseShape>(fields: Fields) =>
  z.strictObject(fields, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `a rule has no field ${JSON.stringify(issue.keys[0])}. Use: ${Object.keys(fields).join(", ")}.`
        : `this is not a JSON object. ${EXAMPLE}`,
  });

// Two schemas in place of a union, whose error could not say what is wrong with a token pattern.
const plainRule = ruleWith(FIELDS);
const tokenRule = ruleWith({ ...FIELDS, pattern: tokenPattern });

export type Rule = z.output<typeof plainRule | typeof tokenRule>;

/** A field that is null counts as left out, since tables export empty cells so. */
function parseJson(line: string): unknown {
  try {
    const value = JSON.parse(line);
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null));
  } catch (error) {
    const escapes = /\\[^"\\/bfnrtu]/.test(line) ? " In JSON, each backslash is written twice." : "";
    throw new SpanletError(`this is not JSON (${(error as Error).message}). ${EXAMPLE}${escapes}`);
  }
}

/** Reads one line of a rules file. */
export function parseRule(line: string): Rule {
  const value = parseJson(line);
  const { data, error } = (Array.isArray((value as Rule | null)?.pattern) ? tokenRule : plainRule).safeParse(value);
  if (error) {
    // A misspelt field also leaves one missing, and its own name is the better clue.
    const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
    throw new SpanletError(issue.message);
  }
  if ([data.phrases, data.pattern, data.regex, data.recogniser].filter(Boolean).length !== 1)
    throw new SpanletError(NEEDS);
  if (data.checksum && !data.regex)
    throw new SpanletError('"checksum" tests the matches of a "regex". Add one, or leave it out.');
  return data;
}
