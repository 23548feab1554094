import { prefetched } from "../kernels/prefetch.ts";
import { floatsOf, type Tensors } from "../onnx/tensor.ts";

/** The centroids that each byte of a word's code chooses from. */
export const CENTROIDS = 256;
/** The dimensions that one byte stands for. */
export const PART_WIDTH = 4;

export const WORD_KEYS = "words.keys";
export const WORD_CODES = "words.codes";
export const WORD_CENTROIDS = "words.centroids";

/** It is 0 for a model without vectors. */
export const vectorWidthOf = (tensors: Tensors): number => (tensors[WORD_CODES]?.shape[1] ?? 0) * PART_WIDTH;

/** Pretrained vectors under product quantisation. They stay as codes in the file's bytes, and are decoded on use. */
export class WordVectors {
  private readonly parts: number;
  private readonly codes: Uint8Array;
  private readonly centroids: Float32Array;

  constructor(tensors: Tensors) {
    const codes = tensors[WORD_CODES];
    this.parts = vectorWidthOf(tensors) / PART_WIDTH;
    this.codes = codes?.bytes ?? new Uint8Array();
    this.centroids = codes ? floatsOf(tensors[WORD_CENTROIDS]) : new Float32Array();
  }

  /** Brings a row's code into the processor's cache. */
  prefetch(row: number): void {
    const { parts, codes } = this;
    if (parts > 0) prefetched(codes[row * parts] | codes[(row + 1) * parts - 1]);
  }

  /** Writes the vector of a row into `out`, from `offset` on. */
  write(row: number, out: Float32Array, offset: number): void {
    const { parts, codes, centroids } = this;
    for (let part = 0, at = offset; part < parts; part++, at += PART_WIDTH) {
      const from = (part * CENTROIDS + codes[row * parts + part]) * PART_WIDTH;
      out[at] = centroids[from];
      out[at + 1] = centroids[from + 1];
      out[at + 2] = centroids[from + 2];
      out[at + 3] = centroids[from + 3];
    }
  }
}
