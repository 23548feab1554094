import fc from "fast-check";
import { expect, test } from "vitest";
import { sentenceEnds } from "./sentences.ts";
import { tokenize } from "./tokenizer.ts";

const tokensOf = (text) => {
  const { starts, ends } = tokenize(text);
  return starts.map((start, i) => text.slice(start, ends[i]));
};

// A bar marks a cut with no space at it.
test.each([
  "Anna|'s in Oslo|.",
  "do|n't ca|n’t we|'re do n't 's",
  "O|'|Brien l|'|Europe '|said|'",
  "м'яч Ё|-|моё А.С|.|Пушкин",
  "New York|-|based|, 1,000.50 at 10:30 on 1996|-|08|-|22",
  "the U.S|. and Acme Corp|. e.g|. B2B snake_case",
  "Wait|... what|?|! --|no",
  "(|https://example.com/a?b=1&c=2|)|, www.example.org|.",
  "mail a.b+c@example.co.uk|, or @|anna #|tag",
  "田|中|さ|ん|と|Anna|は|カ|ー|。",
  "🎉|🎉 👩‍🔬|👍🏽|🇳🇴|🇸🇪|❤️|hi",
  "Jose\u0301 co\u00adop नमस्ते שלום",
  "𠮷|田 \ud83d|x",
])("%s", (marked) => {
  expect(tokensOf(marked.replaceAll("|", ""))).toEqual(marked.split(/[| ]/));
});

test("what cannot be seen is left out of a token's edges", () => {
  expect(tokenize("\ufeffa\u200c Anna\u200b\0Berg\u200e")).toEqual({ starts: [1, 4, 10], ends: [2, 8, 14] });
});

test("tokens are in order, cut no character in two, and leave out nothing visible", () => {
  const property = fc.property(
    fc.string({
      unit: fc.oneof(
        fc.string({ unit: "binary", maxLength: 1 }),
        fc.constantFrom(..."an't .,@:/1"),
        fc.constant("www."),
      ),
      size: "medium",
    }),
    (text) => {
      const { starts, ends } = tokenize(text);
      [...starts, text.length].forEach((start, i) => {
        expect(text.slice(ends[i - 1] ?? 0, start)).toMatch(/^[\s\p{Cc}\p{Cf}]*$/u);
        expect(start).toBeGreaterThanOrEqual(ends[i - 1] ?? 0);
      });
      for (const token of tokensOf(text)) expect(token).toMatch(/^[^\p{Cs}\p{White_Space}]+$/u);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

// A bar marks where a sentence begins.
test.each([
  "It rained. |Anna left! |Did she? |Yes.",
  "Dr. Berg met J. R. Reed of Acme Inc. in the U.S. Senate.",
  'He said "Go." |She went (at last.) |"Good," he said.',
  "It cost 3.5 million. and so on",
  "Он жил на ул. Ленина в г. Омске. |Потом уехал.",
  "雨だ。|「行こう。」|田中さんは行った。",
  "Hi\r\n|Anna\n\n|and so on",
  "A line that is long enough to have been wrapped, in New\nYork, goes on.",
  "short\nbut goes on",
])("%j", (marked) => {
  const text = marked.replaceAll("|", "");
  const tokens = tokenize(text);
  const starts = [0, ...sentenceEnds(text, tokens).map((end) => tokens.starts[end])];
  expect(starts.slice(0, -1).map((start, i) => text.slice(start, starts[i + 1]))).toEqual(marked.split("|"));
});
