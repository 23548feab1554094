import { kindAt, MARK } from "../text/characters.ts";
import type { Recogniser } from "./names.ts";
import { matchAt, SCORES, scan } from "./scan.ts";

/** The sign, its percent-encoding, and the ways in which people spell it out. */
const AT = /@|%40| ?[[(]at[\])] ?| at (?=[\w-]{1,63} dot [a-z]{2})/gi;

const LETTERS = "a-z\\u00c0-\\u1fff";
const DOMAIN = new RegExp(
  `(?:[${LETTERS}\\d][${LETTERS}\\d-]{0,62}(?:\\.| ?[[(]dot[\\])] ?| dot )){1,8}(?:xn--[a-z\\d-]{2,59}|[${LETTERS}]{2,24})`,
  "iy",
);

/** `logo@2x.png` is an image's name. */
const IMAGE = /^\d+(?:\.\d+)?x\.(?:png|jpe?g|gif|svg|webp|avif)$/i;

const LONGEST_MAILBOX = 64;

const isWordAt = (text: string, at: number): boolean => kindAt(text, at) <= MARK;

function mailboxStart(text: string, end: number): number {
  const least = Math.max(0, end - LONGEST_MAILBOX);
  const joinsAt = (at: number): boolean =>
    text[at] === "." ? text[at - 1] !== "." : "+-%".includes(text[at]) || (text[at] === "'" && isWordAt(text, at - 1));
  let start = end;
  while (start > least && (isWordAt(text, start - 1) || joinsAt(start - 1))) start--;
  while (start < end && !isWordAt(text, start)) start++;
  return start;
}

export const email: Recogniser = (text, report) =>
  scan(text, AT, ({ 0: sign, index }) => {
    const domain = matchAt(DOMAIN, text, index + sign.length);
    if (!domain || IMAGE.test(domain)) return undefined;
    const [start, end] = [mailboxStart(text, index), index + sign.length + domain.length];
    // `git@github.com:owner/name` is a repository.
    if (start === index || (text[end] === ":" && text.slice(start, index) === "git")) return undefined;
    report(start, end, sign === "@" ? SCORES.certain : SCORES.likely);
    return end;
  });
