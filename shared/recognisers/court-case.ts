import type { Recogniser } from "./names.ts";
import { SCORES, scan } from "./scan.ts";

/** The kinds of case that American courts write into a number: civil, criminal, family, bankruptcy and so on. */
const KIND = "(?:cv|civ|cr|crim|cf|cm|fa|fam|fl|dr|dv|jv|pr|bk|mj|mc|md|ap|sc|tr)";
const YEAR = "(?:19|20)?\\d\\d";

/** As in `1:23-cv-04567-ABC`, `2023-CR-001234` and `CV-2023-1234`. */
const NUMBER = `(?:\\d:)?${YEAR}-?${KIND}-?\\d{3,7}(?:-[a-z]{2,4}\\b){0,2}|${KIND}-${YEAR}-\\d{3,7}`;

/** "Case" alone is no cue, since help desks number their cases too. */
const CUED =
  "(?:docket|court (?:case|file)|indictment)(?: (?:no\\.?|number))?[ :#]{1,3}([a-z]{0,4}-?\\d[\\w:/-]{3,24}\\b)";

const COURT_CASE = new RegExp(`(?<![\\w-])(?:(?:${NUMBER})\\b|${CUED})`, "gi");

/** A court's register is public, so a case's number leads to the names of its parties. */
export const courtCase: Recogniser = (text, report) =>
  scan(text, COURT_CASE, ({ 0: found, 1: cued, index }) => {
    const end = index + found.length;
    report(end - (cued ?? found).length, end, cued ? SCORES.possible : SCORES.likely);
    return end;
  });
