import { type CountryCode, Metadata } from "libphonenumber-js/core";
import metadata from "libphonenumber-js/min/metadata";
import type { Recogniser } from "./names.ts";
import { digitsOf, groupEnds, introducesOtherNumber, matchAt, SCORES, scan, wordsBefore } from "./scan.ts";

/** From 7 to 20 digits in groups, which do not go on from a word or another number. */
const NUMBER = /(?<![\w+$€£#]|\d[.,:/-])(?:\(?\+ ?|\()?\d(?:(?:[ .-]|\) ?-? ?| ?\(| ?\/ ?| - )?\d){6,19}/g;
const EXTENSION = / ?,? ?(?:x|ext\.?|extension) ?\d{1,6}\b/iy;
const GOES_ON = /\w|[.,:/-]\d|%/y;

/** A number that needs no cue begins like this. */
const OPENING = /^(?:[+(0]|1?[ .-]?\(?\d{3}\D)/;
const NORTH_AMERICAN = /^(?:1[ .-]?)?(?:\(\d{3}\)[ -]?\d{3}[ .-]?|\d{3}([.-])\d{3}\1|[2-9]\d\d[ /][2-9]\d\d[ -])\d{4}$/;
/** Most countries dial a 0 before the area code. */
const WITH_TRUNK_PREFIX = /^(?:\(0[1-9]\d{0,3}\) ?|0[1-9]\d{0,3}(?:[ .-]| ?\/ ?))\d{2,8}(?:[ .-]\d{2,5}){0,3}$/;
const DATE = /^\(?(?:\d\d?([./-])\d\d?\1(?:\d\d|\d{4})|(?:19|20)\d\d([./-])\d\d?\2\d\d?)(?!\d|[./-]\d)/;
const DECIMAL = /^\+?\d{1,3}\.\d+$/;
const CUE =
  /\b(?:(?:tele|cell)?phone|tel|ph|mobile|mob|cell|fax|whatsapp|sms|msisdn|landline|call|ring|text|dial|reach)(?: (?:me|us|him|her|them|back|number|no|nr|is|at|on|to))*[^a-z\d]{0,5}$/;

const plans = new Map<string, readonly number[]>();

/** The lengths that a national number can have after a calling code. There are none if no country has that code. */
function lengthsAfter(code: string): readonly number[] {
  const known = plans.get(code);
  if (known) return known;
  const countries: readonly string[] = metadata.country_calling_codes[code] ?? [];
  const lengths = countries.flatMap((country) => {
    const plan = new Metadata(metadata);
    plan.selectNumberingPlan(country as CountryCode);
    return plan.numberingPlan?.possibleLengths() ?? [];
  });
  plans.set(code, lengths);
  return lengths;
}

/** Whether digits are a calling code and a number that is possible there, perhaps with its trunk prefix left in. */
const isInternational = (digits: string): boolean =>
  [1, 2, 3].some((size) => {
    const national = digits.length - size - (digits[size] === "0" ? 1 : 0);
    const lengths = lengthsAfter(digits.slice(0, size));
    return lengths.includes(national) || lengths.includes(digits.length - size);
  });

function scoreOf(number: string, before: () => string): number {
  const digits = digitsOf(number);
  if (digits.length < 7 || digits.length > 17) return 0;
  const plus = number.includes("+");
  if (plus && !DECIMAL.test(number) && isInternational(digits)) return SCORES.certain;
  if (DATE.test(number)) return 0;
  const exit = /^(?:00|011)(?=[1-9 -])/.exec(number)?.[0];
  const laidOut =
    NORTH_AMERICAN.test(number) ||
    (WITH_TRUNK_PREFIX.test(number) && digits.length >= 10 && digits.length <= 12) ||
    (exit !== undefined && /[ -]/.test(number) && digits.length >= 11 && isInternational(digits.slice(exit.length)));
  if (laidOut) return introducesOtherNumber(before()) ? 0 : SCORES.likely;
  const isCued = digits.length <= 15 && CUE.test(before());
  return isCued || (plus && digits.length >= 10 && !DECIMAL.test(number)) ? SCORES.possible : 0;
}

/** A number with a calling code, one in a national layout, or any that follows a word such as "phone". */
export const phone: Recogniser = (text, report) =>
  scan(text, NUMBER, ({ 0: found, index }) => {
    let words: string | undefined;
    const before = (): string => (words ??= wordsBefore(text, index));
    if (!OPENING.test(found) && (/\d/.test(text[index - 2] ?? "") || !CUE.test(before()))) return index + 1;
    let best = { start: index, end: index, score: 0 };
    // Another number may follow after a space, so the longest of the best beginnings is taken.
    for (const length of groupEnds(found)) {
      const number = found.slice(0, length);
      const extension = matchAt(EXTENSION, text, index + length) ?? "";
      if (!extension && matchAt(GOES_ON, text, index + length)) continue;
      const unpaired = number[0] === "(" && !number.includes(")") ? 1 : 0;
      const score = scoreOf(number.slice(unpaired), before);
      if (score > best.score) best = { start: index + unpaired, end: index + length + extension.length, score };
      if (score >= SCORES.likely) break;
    }
    if (best.score === 0) return index + 1;
    report(best.start, best.end, best.score);
    return best.end;
  });
