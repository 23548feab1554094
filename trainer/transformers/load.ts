import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";

export interface Tensor {
  readonly data: Float32Array;
  readonly dims: number[];
}

export interface Transformer {
  readonly name: string;
  readonly config: { id2label?: Record<string, string>; problem_type?: string; hidden_size?: number; dim?: number };
  /** The most pieces in a sequence, without the special ones around it. */
  readonly limit: number;
  readonly unknown: number;
  /** A text's pieces, without the special ones. */
  encode(text: string): number[];
  /** Adds the special pieces to each sequence, and pads them. The first own piece of each is at `lead`. */
  run(sequences: readonly (readonly number[])[]): Promise<Record<string, Tensor>>;
  readonly lead: number;
}

const partsOf = (name: string): [source: string, dtype: string] => {
  const [, source, dtype = "fp32"] = /^(.*?)(?::(fp32|fp16|q8|int8|uint8|q4))?$/.exec(name) as RegExpExecArray;
  return [source, dtype];
};

/** The folder that a transformer's name stands for, or undefined for one of the hub. */
export const folderOf = (name: string): string | undefined => (name.startsWith("hf:") ? undefined : partsOf(name)[0]);

/** `hf:REPO` or a folder, and then perhaps a precision such as `:q8`. */
export const isTransformer = (name: string): boolean =>
  name.startsWith("hf:") || existsSync(join(partsOf(name)[0], "config.json"));

/** `head` names one of the library's classes, such as `AutoModelForTokenClassification`. */
export async function loadTransformer(name: string, head: string): Promise<Transformer> {
  process.env.ORT_DISABLE_TELEMETRY ??= "1";
  const library = createRequire(import.meta.url)("@huggingface/transformers");
  const [source, dtype] = partsOf(name);
  const path = source.startsWith("hf:") ? source.slice(3) : resolve(source);
  const tokenizer = await library.AutoTokenizer.from_pretrained(path);
  const model = await library[head].from_pretrained(path, {
    dtype,
    session_options: { intraOpNumThreads: availableParallelism() },
  });
  const encode = (text: string): number[] => tokenizer.encode(text, { add_special_tokens: false });
  const framed: number[] = tokenizer.encode("a");
  const lead = framed.indexOf(encode("a")[0]);
  const [before, after] = [framed.slice(0, lead), framed.slice(lead + encode("a").length)];
  return {
    name,
    config: model.config,
    limit: Math.min(512, tokenizer.model_max_length) - before.length - after.length,
    unknown: tokenizer.unk_token_id,
    lead,
    encode,
    run(sequences) {
      const rows = sequences.map((pieces) => [...before, ...pieces, ...after]);
      const width = Math.max(...rows.map(({ length }) => length));
      const padded = (value: (piece: number) => number, padding: number): unknown =>
        new library.Tensor(
          "int64",
          BigInt64Array.from(
            rows.flatMap((row) => [...row.map(value), ...new Array(width - row.length).fill(padding)]),
            BigInt,
          ),
          [rows.length, width],
        );
      return model({ input_ids: padded((piece) => piece, tokenizer.pad_token_id), attention_mask: padded(() => 1, 0) });
    },
  };
}
