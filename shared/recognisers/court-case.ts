import type { Recogniser } from "./names.ts";
import { SCORES, scan } from "./scan.ts";

/** The kinds of case that American courts write into a number: civil, criminal, family, bankruptcy and so on. */
const KIND = "(?:cv|civ|cr|crim|cf|cm|fa|fam|fl|dr|dv|jv|pr|bk|mj|mc|md|ap|sc|tr)";
const YEAR = "(?:19|20)?\\d\\d";

/** As in `1:23-cv-04567-ABC`, `2023-CR-001234` and `CV-2023-1234`. */
const NUMBER = `(?:\\d:)?${YEAR}-?${KIND}-?\\d{3,7}(?:-[a-z]{2,4}\\b){0,2}|${KIND}-${YEAR}-\\d{3,7}`;

const NUMBERED = "[ _]?(?:no\\.?|num(?:ber)?|#|id|ref(?:erence)?)";
/** Only courts use these words. */
const LEGAL_CUE = `(?:docket|court[ _](?:case|file)|civil action|indictment|probate)(?:${NUMBERED})?|(?:cause|appeal)${NUMBERED}`;
/** Help desks and insurers use these too. */
const COMMON_CUE = `case(?:${NUMBERED})?|(?:claim|matter|index)${NUMBERED}`;
const VALUE = `(?: is)?[ :#="]{1,4}((?:[a-z]{1,5}-?){0,2}\\d[\\w:/-]{3,24}\\b)`;

const COURT_CASE = new RegExp(`(?<![\\w-])(?:(?:${NUMBER})\\b|(?:(${LEGAL_CUE})|${COMMON_CUE})${VALUE})`, "gi");

/** Courts count their cases by the year, so a number has the year as one part and a serial number as another. */
const HAS_YEAR = new RegExp(`(?<!\\d)${YEAR}(?:[/-]|-?[a-z]{1,6}-?)\\d{3}|\\d{3}/${YEAR}$`, "i");

/** A court's register is public, so a case's number leads to the names of its parties. */
export const courtCase: Recogniser = (text, report) =>
  scan(text, COURT_CASE, ({ 0: found, 1: legalCue, 2: cued, index }) => {
    const end = index + found.length;
    if (!cued) report(index, end, SCORES.likely);
    else if (legalCue || HAS_YEAR.test(cued)) report(end - cued.length, end, SCORES.possible);
    return end;
  });
