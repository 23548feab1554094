/** What a recogniser's score says of a match. */
export const SCORES = {
  /** Its form or its checksum leaves next to no doubt. */
  certain: 1,
  /** It has the right form, which other things seldom have. */
  likely: 0.85,
  /** Its form is a common one, or its checksum fails, but its layout or the words before it say what it is. */
  possible: 0.6,
} as const;

/** How far before a match its cue is looked for. */
const REACH = 48;

/**
 * Visits the matches of a global pattern, which must take bounded time at each place. `visit` may return the offset to
 * go on from, which must lie after the match's start.
 */
export function scan(text: string, pattern: RegExp, visit: (match: RegExpExecArray) => number | undefined): void {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const after = pattern.lastIndex;
    pattern.lastIndex = visit(match) ?? after;
  }
}

/** What a sticky pattern matches at an offset. */
export function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

/** The words just before an offset, in lower case. Those of `phoneNumber` and `phone_number` are parted. */
export const wordsBefore = (text: string, at: number): string =>
  text
    .slice(Math.max(0, at - REACH), at)
    .replace(/_|(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase();

const OTHER_NUMBER =
  /\b(?:order|invoice|tracking|shipment|parcel|ticket|case|ref|reference|transaction|txn|confirmation|sku|isbn|ean|upc|barcode|part|model|item|serial|batch|build|version|release|timestamp|po)\W{0,3}(?:(?:number|no|nr|num|id|code)\W{0,4})?(?:is )?$/;

/** Whether these words say that the number after them is that of an order, a product or the like. */
export const introducesOtherNumber = (words: string): boolean => OTHER_NUMBER.test(words);

export const digitsOf = (value: string): string => value.replace(/\D/g, "");

/** Where a number can be cut short: the end of each of its groups of digits, the last one first. */
export const groupEnds = (value: string): number[] =>
  Array.from(value.matchAll(/\d+/g), ({ 0: { length }, index }) => index + length).reverse();
