import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { jsonLines } from "../../../trainer/data/write.ts";
import { once, options, scratch } from "../setup.ts";
import { PAGE } from "../texts.ts";
import { examplesOf, LANGUAGES, type Language, sentencesOf } from "./languages.ts";

export const LARGEST = options.quick ? 1e5 : 1e6;

/** Texts, or the folders that hold data. Each list is timed as a whole. */
export type Inputs = Record<"warm" | "sentence" | "page" | "tenth" | "large", readonly string[]>;

/** Takes items until their sizes add up to `total`. */
function take(items: Iterator<string>, total: number, sizeOf: (item: string) => number): string[] {
  const taken: string[] = [];
  for (let size = 0; size < total; ) {
    const { done, value } = items.next();
    if (done) throw new Error("The corpus is too small.");
    taken.push(value);
    size += sizeOf(value);
  }
  return taken;
}

const characters = (text: string): number => text.length;

/** No two of them share any text. */
export const textInputs = once(async (language: Language): Promise<Inputs> => {
  const { space } = LANGUAGES[language];
  const sentences = (await sentencesOf(language)).values();
  const some = (count: number): string[] => take(sentences, count, () => 1);
  const pages = (count: number): string[] =>
    Array.from({ length: count }, () => take(sentences, PAGE, characters).join(space).slice(0, PAGE));
  const bytes = (count: number): string[] => [
    take(sentences, count, (text) => Buffer.byteLength(text + space)).join(space),
  ];
  return {
    warm: [...some(400), ...pages(10)],
    sentence: some(200),
    page: pages(10),
    tenth: bytes(LARGEST / 10),
    large: bytes(LARGEST),
  };
});

/** Folders with `train.jsonl` and, a tenth as large, `dev.jsonl`. Sizes are those of the two files together. */
export const dataInputs = once(async (language: Language): Promise<Inputs> => {
  const examples = await examplesOf(language);
  const lines = [...jsonLines(examples)];
  function folderOf(own: readonly string[]): string[] {
    const folder = scratch();
    const cut = Math.floor(0.9 * own.length);
    writeFileSync(join(folder, "train.jsonl"), own.slice(0, cut).join(""));
    writeFileSync(join(folder, "dev.jsonl"), own.slice(cut).join(""));
    return [folder];
  }
  const bytes = (count: number): string[] => folderOf(take(lines.values(), count, Buffer.byteLength));
  return {
    warm: folderOf(lines.slice(-200)),
    // One in each file.
    sentence: folderOf(lines.filter((_, i) => examples[i].spans?.length).slice(0, 2)),
    page: folderOf(take(lines.values(), PAGE, (line) => JSON.parse(line).text.length)),
    tenth: bytes(LARGEST / 10),
    large: bytes(LARGEST),
  };
});
