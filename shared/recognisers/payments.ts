import { countrySpecs, isValidIBAN } from "ibantools";
import { luhn } from "./checksums.ts";
import type { Recogniser } from "./names.ts";
import { digitsOf, groupEnds, introducesOtherNumber, matchAt, SCORES, scan, wordsBefore } from "./scan.ts";

const CARD = /(?<!\w|\d[.,-])(?:\d{12,19}|\d{4}([ .-])\d{4,6}(?:\1\d{1,5}){1,3})(?!\d)/g;
/** Mir, Mastercard, American Express, JCB, Diners Club, Visa, Maestro, Discover, UnionPay and RuPay. */
const ISSUER = /^(?:2[2-7]|[3-6]|8[12]|1800|2131)/;
const CARD_LAYOUT = /^\d{4}(?:(?:\D\d{4}){3}|\D\d{6}\D\d{4,5})$/;
const CARD_CUE = /\b(?:card|cc|pan|visa|mastercard|amex|maestro|discover|debit|credit)\b/;
const GOES_ON = /\w|[.-]\d/y;

function cardScore(number: string, before: string): number {
  const digits = digitsOf(number);
  if (digits.length < 12 || digits.length > 19 || introducesOtherNumber(before)) return 0;
  const [laidOut, cued] = [CARD_LAYOUT.test(number), CARD_CUE.test(before)];
  // One number in ten passes by chance, and barcodes and timestamps have 13 digits.
  if (!luhn(digits)) return laidOut && cued ? SCORES.possible : 0;
  if (!ISSUER.test(digits)) return cued ? SCORES.possible : 0;
  return laidOut || cued ? SCORES.certain : digits.length >= 14 ? SCORES.likely : 0;
}

export const card: Recogniser = (text, report) =>
  scan(text, CARD, ({ 0: found, index }) => {
    const before = wordsBefore(text, index);
    let best = { end: index + 1, score: 0 };
    for (const length of groupEnds(found)) {
      const score = matchAt(GOES_ON, text, index + length) ? 0 : cardScore(found.slice(0, length), before);
      if (score > best.score) best = { end: index + length, score };
    }
    if (best.score > 0) report(index, best.end, best.score);
    return best.end;
  });

const IBAN = /(?<![a-z\d])[a-z]{2} ?\d\d(?:[ -]?[a-z\d]){11,30}/gi;

/** An IBAN with a typing mistake is still somebody's, so one of its country's length and form counts too. */
export const iban: Recogniser = (text, report) =>
  scan(text, IBAN, ({ 0: found, index }) => {
    const { chars, bban_regexp: form } = countrySpecs[found.slice(0, 2).toUpperCase()] ?? {};
    const last = chars && [...found.matchAll(/[^ -]/g)].at(chars - 1);
    if (!last || !form || /[a-z\d]/i.test(text[index + last.index + 1] ?? "")) return index + 1;
    const compact = found.slice(0, last.index + 1).replace(/[ -]/g, "");
    const valid = isValidIBAN(compact.toUpperCase());
    if (!valid && !(/^[A-Z]{2}\d\d[A-Z\d]+$/.test(compact) && new RegExp(form).test(compact.slice(4))))
      return index + 1;
    report(index, index + last.index + 1, valid ? SCORES.certain : SCORES.possible);
    return index + last.index + 1;
  });

/** Ethereum's addresses, and Bitcoin's in Bech32 and in Base58. */
const WALLET = /\b(?:0x[\da-fA-F]{40}|bc1[ac-hj-np-z02-9]{25,59}|[13][a-km-zA-HJ-NP-Z1-9]{25,34})\b/g;

export const wallet: Recogniser = (text, report) =>
  scan(text, WALLET, ({ 0: found, index }) => {
    const isBase58 = found[0] === "1" || found[0] === "3";
    if (isBase58 && !(/[g-z]/.test(found) && /[G-Z]/.test(found))) return;
    report(index, index + found.length, isBase58 ? SCORES.possible : SCORES.likely);
  });
