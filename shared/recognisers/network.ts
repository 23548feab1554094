import type { Recogniser } from "./names.ts";
import { SCORES, scan, wordsBefore } from "./scan.ts";

const IPV4 = "(?:\\d{1,3}\\.){3}\\d{1,3}";
/** An IPv6 address in use begins with four digits, which keeps out times and code such as `a[1::2]`. */
const IPV6 = `(?:[\\da-f]{4}|:):(?:[\\da-f]{0,4}:){0,6}(?:${IPV4}|[\\da-f]{1,4}|(?<=::))`;
const ADDRESS = new RegExp(`(?<![a-z\\d]|\\d\\.)(?:${IPV4}|${IPV6})(?![a-z\\d]|\\.\\d)`, "gi");

/** These are the same on every machine. */
const IMPERSONAL = /^(?:127\.0\.0\.1|0\.0\.0\.0|255\.255\.\d+\.\d+|::.{0,4})$/;
const VERSION = /(?:\b(?:version|ver|v|release|build|firmware|section|clause)\W{0,4}|[a-z]\/|==)$/;

function isIpv6(address: string): boolean {
  return /\d/.test(address) && /::|(?::.*){6}/.test(address) && URL.canParse(`http://[${address}]`);
}

function isIpv4(address: string, text: string, start: number): boolean {
  const octets = address.split(".").map(Number);
  if (octets.some((octet) => octet > 255)) return false;
  // Versions have small parts, as in `Chrome/120.0.0.0`, and addresses seldom do.
  return octets[1] > 30 || octets[3] > 30 || !VERSION.test(wordsBefore(text, start));
}

export const ip: Recogniser = (text, report) =>
  scan(text, ADDRESS, ({ 0: found, index }) => {
    const valid = !IMPERSONAL.test(found) && (found.includes(":") ? isIpv6(found) : isIpv4(found, text, index));
    if (!valid) return index + 1;
    report(index, index + found.length, SCORES.certain);
    return undefined;
  });

const MAC = /(?<!\w|\b[\da-f]{2}[:-])[\da-f]{2}([:-])(?:[\da-f]{2}\1){4}[\da-f]{2}(?!\w|[:-][\da-f])/gi;

export const mac: Recogniser = (text, report) =>
  scan(text, MAC, ({ 0: found, index }) => {
    // With hyphens and no letter, it may be a date and a time.
    if (/[a-f:]/i.test(found)) report(index, index + found.length, SCORES.certain);
  });
