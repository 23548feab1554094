import { SpanletError } from "../errors.ts";
import { unfoldedIn } from "./fold.ts";
import { PhraseTable, type Word } from "./phrases.ts";
import type { CompiledRules, RecogniserRule, RegexRule } from "./ruled-tagger.ts";
import { parseRule, type Rule } from "./schema.ts";
import { phrasesOfPattern } from "./token-patterns.ts";

function phrasesOf({ phrases = [], pattern, ignore_case: ignoreCase = false }: Rule): Word[][] {
  if (Array.isArray(pattern)) return phrasesOfPattern(pattern, ignoreCase);
  return (pattern ? [pattern] : phrases).map((text) => [{ text, ignoreCase }]);
}

async function regexRuleOf(
  regex: string,
  { label, override, checksum, ignore_case = false }: Rule,
): Promise<RegexRule> {
  const { compileRegex } = await import("./regex/compile.ts");
  const program = compileRegex(regex, ignore_case);
  return { label, override, checksum, program, unfolded: unfoldedIn(program.sets) };
}

/** Compiles a rules file: a JSON object on each line. `name` is what messages call it. */
export async function compileRules(text: string, name: string): Promise<CompiledRules> {
  const table = new PhraseTable();
  const regexes: RegexRule[] = [];
  const recognisers: RecogniserRule[] = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.trim() === "") continue;
    try {
      const rule = parseRule(line.trim());
      if (rule.regex) regexes.push(await regexRuleOf(rule.regex, rule));
      else if (rule.recogniser)
        recognisers.push({ label: rule.label, override: rule.override, recogniser: rule.recogniser });
      else table.add(phrasesOf(rule), rule);
    } catch (error) {
      throw error instanceof SpanletError ? new SpanletError(`${name}:${index + 1}: ${error.message}`) : error;
    }
  }
  return { actions: table.actions, phrases: table.bytes(), regexes, recognisers };
}
