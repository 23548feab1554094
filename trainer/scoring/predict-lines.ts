import type { GenerateOptions, Model, Tagging } from "../../shared/model.ts";
import type { Scheme } from "../../shared/tagging/schemes.ts";
import type { OffsetUnit } from "../../shared/text/offsets.ts";
import type { Example } from "../data/example.ts";
import { conllBlocks } from "../data/write.ts";
import { inputOf, predictAll } from "./results.ts";

/** A text to label. One from a data file knows its place there, and its result says so. */
export type Text = Pick<Example, "text" | "tokens"> & Partial<Pick<Example, "origin">>;

export interface LineOptions extends Pick<GenerateOptions, "maxTokens" | "temperature" | "seed"> {
  readonly to?: string;
  readonly offsets: OffsetUnit;
  readonly scheme: Scheme;
}

/** The results for each batch of texts as soon as it arrives: a line of JSON for each text, or CoNLL columns. */
export async function* predictLines(
  model: Model,
  batches: AsyncIterable<readonly Text[]> | Iterable<readonly Text[]>,
  { to, offsets, scheme, maxTokens, temperature, seed }: LineOptions,
): AsyncGenerator<string> {
  const options = { offsets: to === "conll" ? "utf16" : offsets, maxTokens, temperature, seed };
  for await (const texts of batches) {
    const results = await predictAll(model, texts.map(inputOf), options);
    const lines = results.map((result, i) => {
      if (to === "conll") return conllBlocks({ ...texts[i], spans: (result as Tagging).entities }, scheme).join("");
      const { origin, text } = texts[i];
      const unit = "entities" in result ? offsets : undefined;
      return `${JSON.stringify({ ...origin, text: origin && text, offsets: unit, ...result })}\n`;
    });
    yield lines.join("");
  }
}
