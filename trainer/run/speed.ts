// How fast a new model is on this machine, through the library and one text a call.

import { median } from "d3-array";
import { readModelFile } from "../../shared/file/model-file.ts";
import type { FileModel } from "../../shared/model.ts";
import { tokenize } from "../../shared/text/tokenizer.ts";
import type { Dataset } from "../corpus/dataset.ts";
import { modelOf } from "../loading/open-model.ts";
import { whole } from "../system/terminal.ts";

/** The median of many short rounds is not moved by the compiler's warm-up, or by other work on the machine. */
const ROUNDS = 101;
const ROUND_MS = 3;

/** The most of a text that is read, in characters, so that one long document cannot make the measurement slow. */
const LONGEST = 2000;
const MOST_TEXTS = 5000;

/** Reads a text, or with a language model, writes one. Returns the number of tokens, where the text does not tell it. */
async function answer(model: FileModel, text: string, seed: number): Promise<number | undefined> {
  if (model.task !== "lm") return void (await model.predict(text));
  let written = 0;
  for await (const _ of model.pieces("", { maxTokens: 20, seed })) written++;
  return written;
}

/** A line on the file's size and speed. A model that reads a transformer is as slow as that, and gets none. */
export async function describeSpeed(bytes: Uint8Array, { train, dev }: Dataset): Promise<string | undefined> {
  const file = readModelFile(bytes);
  if (file.manifest.embedder.transformer) return undefined;
  const model = await modelOf(file);
  const texts = [...dev.slice(0, MOST_TEXTS), ...train.slice(0, MOST_TEXTS)].map(({ text }) => text.slice(0, LONGEST));
  const lengths = texts.map((text) => tokenize(text).starts.length);
  const rates: number[] = [];
  let [calls, allTokens] = [0, 0];
  while (rates.length < ROUNDS) {
    const began = performance.now();
    let tokens = 0;
    for (; performance.now() - began < ROUND_MS; calls++) {
      tokens += (await answer(model, texts[calls % texts.length], calls)) ?? lengths[calls % texts.length];
    }
    rates.push((1000 * tokens) / (performance.now() - began));
    allTokens += tokens;
  }
  const [rate, length] = [median(rates) ?? 0, allTokens / calls];
  const rough = (value: number): string => whole(Number(value.toPrecision(2)));
  const each = `${rough((1000 * length) / rate)} ms for a text of ${whole(Math.round(length))} tokens`;
  const verb = model.task === "lm" ? "writes" : "reads";
  return `model: ${(bytes.length / 1e6).toFixed(2)} MB; on one core here it ${verb} ${rough(rate)} tokens/s, ${each}`;
}
