import { expect, test } from "vitest";
import { createTransformerTagger } from "./tagger.ts";

const LETTERS = "abcdef";

/** A transformer that is sure that the word `a` has its first tag, `b` its second, and so on. */
function echoing(names) {
  const run = async (sequences) => {
    const data = sequences.flat().flatMap((piece) => names.map((_, tag) => (tag === piece ? 20 : 0)));
    return { logits: { data: Float32Array.from(data), dims: [names.length] } };
  };
  const encode = (word) => [LETTERS.indexOf(word.trim())];
  return { name: "echo", config: { id2label: { ...names } }, limit: 50, lead: 0, unknown: 0, encode, run };
}

// Each line marks an entity of three words, one of one word that touches it, and after a gap one of two words.
test.each([
  ["BMES", "B-PER M-PER E-PER S-PER O B-PER E-PER", "PER"],
  ["BMEWO", "B-PER M-PER E-PER W-PER O B-PER E-PER", "PER"],
  ["BIOS", "B-PER I-PER I-PER S-PER O B-PER I-PER", "PER"],
  ["BIEO", "B-PER I-PER E-PER B-PER O B-PER E-PER", "PER"],
  ["IOE1", "I-PER I-PER E-PER I-PER O I-PER I-PER", "PER"],
  ["IOE2", "I-PER I-PER E-PER E-PER O I-PER E-PER", "PER"],
  ["underscores", "B_PER I_PER I_PER B_PER O B_PER I_PER", "PER"],
  ["lower case", "b-per i-per i-per b-per o b-per i-per", "per"],
  ["suffixes", "PER-B PER-I PER-I PER-B O PER-B PER-I", "PER"],
  ["no labels", "B I I B O B I", "ENTITY"],
])("a tagger reads %s", async (_, line, label) => {
  const names = [...new Set(line.split(" "))];
  const tokens = line.split(" ").map((name) => LETTERS[names.indexOf(name)]);
  const tagger = createTransformerTagger(echoing(names));
  expect(tagger.labels).toEqual([label]);
  const { tags } = await tagger.predict({ tokens });
  expect(tags).toEqual([..."BIIBOBI"].map((position) => (position === "O" ? "O" : `${position}-${label}`)));
});

test("a bare label that looks like a prefix stays as it is", () => {
  expect(createTransformerTagger(echoing(["O", "e-mail", "name"])).labels).toEqual(["e-mail", "name"]);
});

test("a B that is repeated on the pieces of a word begins one entity", async () => {
  const transformer = echoing(["B-PER", "I-PER", "O"]);
  const tagger = createTransformerTagger({
    ...transformer,
    encode: (word) => [Math.max(0, "abc".indexOf(word.trim()))],
  });
  const { entities } = await tagger.predict("a. b c a-a b a");
  expect(entities.map(({ text }) => text)).toEqual(["a. b", "a-a b", "a"]);
});
