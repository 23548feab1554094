import type { Config } from "./config.ts";
import type { Tensor } from "./library.ts";
import { loadPretrained, type Pretrained } from "./pretrained.ts";

/** A transformer that reads one sequence at a time. */
export interface Transformer {
  readonly name: string;
  readonly config: Config;
  /** The most pieces in a sequence, without the special ones around it. */
  readonly limit: number;
  readonly unknown: number;
  /** The piece that stood for hidden ones in pretraining, or else the unknown one. */
  readonly mask: number;
  /** A text's pieces, without the special ones. */
  encode(text: string): number[];
  /** The text of some pieces. Special ones have none. */
  decode(pieces: readonly number[]): string;
  /** A sequence with the special pieces around it. */
  frame(pieces: readonly number[]): number[];
  /** Adds the special pieces to each sequence, and pads them. The first own piece of each is at `lead`. */
  run(sequences: readonly (readonly number[])[]): Promise<Record<string, Tensor>>;
  readonly lead: number;
}

/** Attention grows with the square of the length, and few encoders were trained on more. */
const LONGEST = 512;

/** The special pieces on each side of a text. */
export function frameOf({ tokenizer, encode }: Pretrained): [before: number[], after: number[]] {
  const [framed, own] = [tokenizer.encode("a"), encode("a")];
  const lead = framed.indexOf(own[0]);
  return [framed.slice(0, lead), framed.slice(lead + own.length)];
}

export function transformerOf(pretrained: Pretrained): Transformer {
  const { name, config, positions, tokenizer, encode, decode, integers, forward } = pretrained;
  const [before, after] = frameOf(pretrained);
  const frame = (pieces: readonly number[]): number[] => [...before, ...pieces, ...after];
  return {
    name,
    config,
    limit: Math.min(LONGEST, positions) - before.length - after.length,
    unknown: tokenizer.unk_token_id,
    mask: tokenizer.mask_token_id ?? tokenizer.unk_token_id,
    lead: before.length,
    encode,
    decode,
    frame,
    run(sequences) {
      const rows = sequences.map(frame);
      const width = Math.max(...rows.map(({ length }) => length));
      const padded = (value: (piece: number) => number, padding: number): unknown =>
        integers(rows.map((row) => [...row.map(value), ...new Array(width - row.length).fill(padding)]));
      const input_ids = padded((piece) => piece, tokenizer.pad_token_id ?? 0);
      return forward({ input_ids, attention_mask: padded(() => 1, 0) });
    },
  };
}

/** `head` names one of the library's classes, such as `AutoModelForTokenClassification`. */
export const loadTransformer = async (name: string, head: string): Promise<Transformer> =>
  transformerOf(await loadPretrained(name, () => head));
