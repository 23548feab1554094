import { SpanletError } from "../../shared/errors.ts";
import { sentenceEnds } from "../../shared/text/sentences.ts";
import { tokenize } from "../../shared/text/tokenizer.ts";
import { type Window, windowsOf } from "../../shared/text/windows.ts";
import { fingerprintOf } from "../transformers/fingerprint.ts";
import { loadTransformer, type Transformer } from "../transformers/load.ts";
import { isModelFile, isTransformer } from "../transformers/names.ts";
import { runEach, wordRows } from "../transformers/words.ts";
import { meanOf, rowsOf, scaleToUnitLength } from "../vectors/pca.ts";
import { digestOf } from "./chunks.ts";

export const STATES = "last_hidden_state";

/** What a teacher gives a vector for. */
export type Unit = "token" | "sentence";

/** Vectors for ranges of some texts. */
export interface Vectors {
  /** For each vector: the number of its text, and where its range starts and ends, in UTF-16 code units. */
  readonly ranges: Uint32Array;
  readonly rows: Float32Array[];
}

export interface Teacher {
  readonly unit: Unit;
  readonly transformer: Transformer;
  /** Changes when the weights do. */
  readonly identity: string;
  ask(texts: readonly string[]): Promise<Vectors>;
}

/** The sentences of some texts, each with the number of its text. */
function sentencesOf(texts: readonly string[]): (Window & { readonly index: number })[] {
  return texts.flatMap((text, index) => {
    const source = { text, tokens: tokenize(text) };
    const ends = sentenceEnds(text, source.tokens);
    return ends.flatMap((end, i) => [...windowsOf(source, ends[i - 1] ?? 0, end, 0)].map((one) => ({ ...one, index })));
  });
}

/** The mean of each sequence's last states, at unit length, as Sentence Transformers pools them. */
export async function sentenceVectors(
  transformer: Transformer,
  sequences: readonly (readonly number[])[],
): Promise<Float32Array[]> {
  const rows: Float32Array[] = [];
  const numbered = sequences.map((pieces, index) => ({ pieces: pieces.slice(0, transformer.limit), index }));
  await runEach(transformer, numbered, STATES, ({ pieces, index }, values, width) => {
    // The special piece that closes the sequence counts, and the padding after it does not.
    const own = values.subarray(0, (transformer.lead + pieces.length + 1) * width);
    rows[index] = Float32Array.from(meanOf(rowsOf({ values: own, width })));
    scaleToUnitLength(rows[index]);
  });
  return rows;
}

/** `flag` is what an error calls it. */
export async function openTeacher(name: string, unit: Unit, flag: string): Promise<Teacher> {
  if (!isTransformer(name) && !isModelFile(name)) {
    throw new SpanletError(
      `${name} is not a transformer. Give ${flag} hf:REPO, a folder that has a config.json, or a fine-tuned model.`,
    );
  }
  const transformer = await loadTransformer(name, "AutoModel");
  const width = (await transformer.run([[transformer.unknown]]))[STATES]?.dims[2];
  if (!width) {
    throw new SpanletError(
      `${name} does not give its hidden states. For ${flag}, export an encoder with --task feature-extraction.`,
    );
  }
  const tokenRows = wordRows(transformer, STATES);

  async function ask(texts: readonly string[]): Promise<Vectors> {
    const sentences = sentencesOf(texts);
    const ranges: number[] = [];
    for (const { source, from, to, index } of sentences) {
      const { starts, ends } = source.tokens;
      if (unit === "sentence") ranges.push(index, starts[from], ends[to - 1]);
      else for (let token = from; token < to; token++) ranges.push(index, starts[token], ends[token]);
    }
    const piecesOf = ({ index }: { index: number }, i: number): number[] =>
      transformer.encode(texts[index].slice(ranges[3 * i + 1], ranges[3 * i + 2]));
    const rows =
      unit === "token"
        ? rowsOf({ values: await tokenRows(sentences), width })
        : await sentenceVectors(transformer, sentences.map(piecesOf));
    return { ranges: new Uint32Array(ranges), rows };
  }
  return { unit, transformer, identity: digestOf(fingerprintOf(name)), ask };
}
