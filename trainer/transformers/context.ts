import { dirname, relative, resolve } from "node:path";
import { crc32 } from "node:zlib";
import type { Embedder } from "../../shared/embedder/embedder.ts";
import { SpanletError } from "../../shared/errors.ts";
import { checksumOf } from "../../shared/file/checksum.ts";
import type { TokenRows } from "../../shared/heads/kind.ts";
import type { Window } from "../../shared/text/windows.ts";
import type { Bert } from "../export/transformer.ts";
import { loadTransformer, transformerOf } from "./load.ts";
import { HUB, isModelFile } from "./names.ts";
import { loadBert, pretrainedOfBert } from "./pretrained.ts";
import { wordRows } from "./words.ts";

/** A transformer's last states, as the input of a model's other layers. */
export interface Context {
  readonly source: NonNullable<Embedder["transformer"]>;
  readonly rows: TokenRows;
}

/** Changes when an encoder's weights or its tokenizer do. */
export const checksumOfBert = ({ tensors }: Bert): string => checksumOf("", tensors, crc32);

/** A model file names a folder as seen from its own, so that the two can move together. */
export async function openContext(name: string, modelPath: string): Promise<Context> {
  const recorded = name.startsWith(HUB) ? name : relative(dirname(modelPath), name);
  if (isModelFile(name)) {
    const bert = await loadBert(name);
    const source = { name: recorded, width: bert.shape.width, checksum: checksumOfBert(bert) };
    return { source, rows: await rowsOfBert(name, bert) };
  }
  const transformer = await loadTransformer(name, "AutoModel");
  const width = transformer.config.hidden_size ?? transformer.config.dim;
  if (!width) throw new SpanletError(`${name} is not an encoder. Name a model such as BERT or XLM-RoBERTa.`);
  return { source: { name: recorded, width }, rows: wordRows(transformer, "last_hidden_state") };
}

/** The transformer that the model at `modelPath` was trained on, named as the one at `nextPath` would. */
export async function reopenContext(
  { name, width, checksum }: Context["source"],
  modelPath: string,
  nextPath = modelPath,
): Promise<Context> {
  const context = await openContext(name.startsWith(HUB) ? name : resolve(dirname(modelPath), name), nextPath);
  if (context.source.checksum !== checksum) {
    throw new SpanletError(
      `${modelPath} was trained on the encoder in ${name}, which has changed since. Put the earlier file back, or train the model again.`,
    );
  }
  if (context.source.width === width) return context;
  throw new SpanletError(
    `${modelPath} was trained on ${width} features from ${name}, which now gives ${context.source.width}. Put the same transformer back.`,
  );
}

/** The states of an encoder that is in memory. A precision at the end of `name` chooses int8. */
export const rowsOfBert = async (name: string, bert: Bert): Promise<TokenRows> =>
  wordRows(transformerOf(await pretrainedOfBert(name, bert)), "last_hidden_state");

const LARGEST = 32767;

/** One text can be cut into tokens in two ways: by the data, and by us. */
const keyOf = ({ source: { text, tokens }, from, to }: Window): string =>
  `${to - from} ${text.slice(tokens.starts[from], tokens.ends[to - 1])}`;

/** Runs the transformer once for each sequence. Features are kept in 16 bits, since they are most of a run's memory. */
export class ContextCache {
  private readonly kept = new Map<string, { values: Int16Array; scale: number }>();

  constructor(readonly context: Context) {}

  /** As the context's own `rows`. */
  readonly rows: TokenRows = async (windows) => {
    await this.fill(windows);
    return this.read(windows);
  };

  async fill(windows: readonly Window[]): Promise<void> {
    const missing = windows.filter((window) => !this.kept.has(keyOf(window)));
    const rows = await this.context.rows(missing);
    let at = 0;
    for (const window of missing) {
      const own = rows.subarray(at, at + (window.to - window.from) * this.context.source.width);
      const scale = own.reduce((most, value) => Math.max(most, Math.abs(value)), 1) / LARGEST;
      this.kept.set(keyOf(window), { values: new Int16Array(own.map((value) => Math.round(value / scale))), scale });
      at += own.length;
    }
  }

  /** The windows must have been given to `fill`. */
  read(windows: readonly Window[]): Float32Array {
    const found = windows.flatMap((window) => this.kept.get(keyOf(window)) ?? []);
    const rows = new Float32Array(found.reduce((sum, { values }) => sum + values.length, 0));
    let at = 0;
    for (const { values, scale } of found) for (let i = 0; i < values.length; i++) rows[at++] = values[i] * scale;
    return rows;
  }
}
