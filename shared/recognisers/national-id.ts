import type { NationalIdName, Recogniser } from "./names.ts";
import { NATIONAL_IDS, type NationalId } from "./national-ids.ts";
import { introducesOtherNumber, matchAt, SCORES, scan, wordsBefore } from "./scan.ts";

const START = "(?<![a-zA-Z\\d]|\\d[.,-])";
const END = "(?![a-zA-Z\\d]|[.-]\\d)";

function scoreOf(value: string, { layout, cue, isValid }: NationalId, before: string): number {
  if (cue.test(before)) return isValid(value) ? SCORES.certain : SCORES.possible;
  return layout?.test(value) && !introducesOtherNumber(before) && isValid(value) ? SCORES.likely : 0;
}

/** Finds these ids in one pass. An id counts if its name comes before it, or if it is valid and has its own layout. */
export function nationalId(names: readonly NationalIdName[]): Recogniser {
  const sources = names.map((name) => NATIONAL_IDS[name].form.source);
  // The look-ahead spares most words the list of forms.
  const anyForm = new RegExp(`${START}(?=[A-Z]{0,6}[ -]?\\d)(?:${sources.join("|")})${END}`, "g");
  const forms = sources.map((source) => new RegExp(source + END, "y"));
  return (text, report) =>
    scan(text, anyForm, ({ index }) => {
      const before = wordsBefore(text, index);
      let best = { end: index + 1, score: 0, name: names[0] };
      names.forEach((name, i) => {
        const value = matchAt(forms[i], text, index);
        const score = value ? scoreOf(value, NATIONAL_IDS[name], before) : 0;
        if (value && score > best.score) best = { end: index + value.length, score, name };
      });
      if (best.score > 0) report(index, best.end, best.score, best.name);
      return best.end;
    });
}
