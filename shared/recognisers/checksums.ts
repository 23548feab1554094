import { isValidIBAN } from "ibantools";
import { luhnChecksumValidate, mod97base10Validate, verhoeffValidate } from "stdnum/lib/cjs/util/checksum.js";
import type { Checksum } from "./names.ts";
import { digitsOf } from "./scan.ts";

/** A value's letters and digits, in upper case. */
const compact = (value: string): string => value.replace(/[^a-z\d]/gi, "").toUpperCase();

const overDigits =
  (validate: Checksum): Checksum =>
  (value) =>
    /\d/.test(value) && validate(digitsOf(value));

export const luhn: Checksum = overDigits(luhnChecksumValidate);

/** Those that belong to no country. */
export const GENERAL_CHECKSUMS = {
  luhn,
  verhoeff: overDigits(verhoeffValidate),
  mod97: (value) => mod97base10Validate(compact(value)),
  iban: (value) => isValidIBAN(compact(value)),
} satisfies Record<string, Checksum>;
