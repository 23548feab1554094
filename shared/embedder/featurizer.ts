import { KeyTable } from "../hashing/key-table.ts";
import { memoSize, WordMemo } from "../hashing/word-memo.ts";
import { smallInts } from "../kernels/slab.ts";
import type { Batch } from "../network/batch.ts";
import type { Tensors } from "../onnx/tensor.ts";
import { GAPS, gapBefore } from "../text/gaps.ts";
import { Spelling } from "../text/spelling.ts";
import type { Window } from "../text/windows.ts";
import { type EmbedderSpec, PIECE_KEYS } from "./embedder.ts";
import { FEATURES, type Feature, gapKey } from "./features.ts";
import { writePieces } from "./pieces.ts";
import { WORD_KEYS } from "./word-vectors.ts";

/** A table's keys, and the first of the slots that its rows are written to. */
interface Lookup {
  readonly keys: KeyTable;
  readonly offset: number;
}

/** Turns tokens into rows of a model's tables. Training and serving both go through it. */
export class Featurizer {
  private readonly spelling = new Spelling();
  private readonly features: readonly Feature[];
  private readonly featureKeys: Int32Array;
  private readonly wordKeys: KeyTable;
  /** Each table of features, with its row for each kind of gap. */
  private readonly featureTables: (Lookup & { readonly gapRows: number[] })[] = [];
  private readonly pieces: Lookup | undefined;
  private readonly memo: WordMemo;

  constructor(
    readonly spec: EmbedderSpec,
    tensors: Tensors,
    cachedTokens?: number,
  ) {
    this.wordKeys = new KeyTable(tensors[WORD_KEYS]?.bytes);
    this.features = spec.features.map((name) => FEATURES[name]);
    this.featureKeys = new Int32Array(this.features.length);
    for (const { keys: name, offset } of spec.bags) {
      const keys = new KeyTable(tensors[name].bytes);
      if (name === PIECE_KEYS) this.pieces = { keys, offset };
      else this.featureTables.push({ keys, offset, gapRows: GAPS.map((gap) => keys.rowOf(gapKey(gap))) });
    }
    this.memo = new WordMemo(memoSize(cachedTokens), spec.slots);
  }

  /** Writes the ids that follow from the spelling of `text.slice(start, end)`, as token `index` of `ids`. */
  write(text: string, start: number, end: number, ids: Int32Array, index: number, entry?: number): void {
    const { features, featureKeys, featureTables, pieces, memo } = this;
    const { slots } = this.spec;
    const { values } = memo;
    const at = memo.find(text, start, end, entry);
    if (memo.empty) {
      const token = this.spelling.read(text, start, end);
      values[at] = this.wordKeys.rowOfWord(token.wordKey());
      for (let f = 0; f < features.length; f++) featureKeys[f] = features[f](token);
      for (const { keys, offset } of featureTables) keys.rowsOf(featureKeys, features.length, values, at + offset);
      if (pieces) writePieces(token, pieces.keys, values, at + pieces.offset);
    }
    for (let from = at, to = index * slots; from < at + slots; from++, to++) ids[to] = values[from];
  }

  /** Writes the id of what lies before token `index`, if the model takes it. It is the last of the features. */
  writeGap(gap: number, ids: Int32Array, index: number): void {
    if (!this.spec.gaps) return;
    const at = index * this.spec.slots + this.features.length;
    for (const { offset, gapRows } of this.featureTables) ids[at + offset] = gapRows[gap];
  }

  batchOf(windows: readonly Pick<Window, "source" | "from" | "to">[]): Batch {
    const lengths = new Int32Array(windows.length);
    let total = 0;
    for (let i = 0; i < windows.length; i++) {
      lengths[i] = windows[i].to - windows[i].from;
      total += lengths[i];
    }
    const ids = smallInts(total * this.spec.slots);
    let index = 0;
    for (const { source, from, to } of windows) {
      const { starts, ends, spellingEnds = ends } = source.tokens;
      const entries = this.memo.entriesOf(source.text, starts, spellingEnds, from, to);
      for (let token = from; token < to; token++, index++) {
        this.write(source.text, starts[token], spellingEnds[token], ids, index, entries[token - from]);
        this.writeGap(gapBefore(source, token), ids, index);
      }
    }
    return { lengths, ids };
  }
}
