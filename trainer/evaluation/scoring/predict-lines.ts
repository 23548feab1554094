import type { GenerateOptions, Model, ReadOptions, Tagging } from "../../../shared/model.ts";
import type { OffsetUnit } from "../../../shared/text/offsets.ts";
import type { Scheme } from "../../../shared/text/schemes.ts";
import type { Example } from "../../data/example.ts";
import { conllBlocks } from "../../data/write.ts";
import { inputOf, predictAll } from "./results.ts";

/** A text to label. One from a data file knows its place there, and its result says so. */
export type Text = Pick<Example, "text" | "tokens"> &
  Partial<Pick<Example, "origin">> & { readonly id?: string; readonly question?: string };

export interface LineOptions extends GenerateOptions, ReadOptions {
  readonly to?: string;
  readonly offsets: OffsetUnit;
  readonly scheme: Scheme;
}

/** The results for each batch of texts as soon as it arrives: a line of JSON for each text, or CoNLL columns. */
export async function* predictLines(
  model: Model,
  batches: AsyncIterable<readonly Text[]> | Iterable<readonly Text[]>,
  { to, offsets, scheme, ...given }: LineOptions,
): AsyncGenerator<string> {
  const options = { ...given, offsets: to === "conll" ? "utf16" : offsets };
  const unit = model.task === "ner" || model.task === "qa" ? offsets : undefined;
  // A reader's texts each have their own question, and what writes is slow enough to show each result as it comes.
  const batched = model.task === "ner" || model.task === "classify";
  for await (const batch of batches) {
    for (const texts of batched ? [batch] : batch.map((text) => [text])) {
      const results = await predictAll(model, texts.map(inputOf), {
        ...options,
        question: texts[0]?.question ?? given.question,
      });
      const lines = results.map((result, i) => {
        if (to === "conll") return conllBlocks({ ...texts[i], spans: (result as Tagging).entities }, scheme).join("");
        const { origin, id, question, text } = texts[i];
        const line = { ...origin, id, question, text: origin && text, offsets: unit, ...result };
        // The API's names are in snake case.
        return `${JSON.stringify("innerTags" in line ? { ...line, innerTags: undefined, inner_tags: line.innerTags } : line)}\n`;
      });
      yield lines.join("");
    }
  }
}
