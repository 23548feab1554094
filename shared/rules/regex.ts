import { RE2JS } from "re2js";
import type { Action, Finder, Match } from "./match.ts";

export interface RegexRule extends Action {
  readonly regex: string;
  readonly ignoreCase: boolean;
}

/** If an expression has a group of this name, the rest of it is only context. */
const ENTITY_GROUP = "entity";

/** RE2 never backtracks. JavaScript's own engine would take minutes over 1 MB of letters for as little as `\w+@\w+`. */
export function regexFinder({ regex, ignoreCase, label, override }: RegexRule): Finder {
  const compiled = RE2JS.compile(regex, ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
  const group: number = compiled.namedGroups()[ENTITY_GROUP] ?? 0;
  return (text) => {
    const matches: Match[] = [];
    for (const matcher = compiled.matcher(text); matcher.find(); ) {
      const [start, end] = [matcher.start(group), matcher.end(group)];
      if (start < end) matches.push({ start, end, label, override });
    }
    return matches;
  };
}
