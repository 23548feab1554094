import fc from "fast-check";

const AWKWARD = [
  "\ud83c",
  "\udf89",
  "\0",
  "\u202e",
  "\u200c",
  "\u0301",
  "\ufeff",
  "\r\n",
  "🎉",
  "👩‍🚒",
  "שלום",
  "مرحبا",
  "ﬁ",
  "İ",
];
const WORDS = [
  " ",
  " ",
  ". ",
  "Anna",
  "Anna Berg",
  "Oslo",
  " lives in ",
  "田中",
  "ORD-1234",
  "Spanlet Pro",
  "[MASK]",
  "'",
  '"',
];

/** Names that the tiny models know, among lone surrogates, NUL, right-to-left text, combining marks and the like. */
export const awkwardText: fc.Arbitrary<string> = fc.string({
  unit: fc.oneof(fc.constantFrom(...AWKWARD), fc.constantFrom(...WORDS), fc.string({ unit: "binary", maxLength: 2 })),
  maxLength: 24,
  size: "max",
});
