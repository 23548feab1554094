import {
  ADDED_WORD_KEYS,
  ADDED_WORDS,
  describeEmbeddings,
  describeTuning,
  type TuningSpec,
} from "../../shared/encoder/transformer.ts";
import type { ModelParts } from "../../shared/file/manifest.ts";
import type { TokenRows } from "../../shared/heads/kind.ts";
import { floatsOf, type StoredTensor, store, type Tensors } from "../../shared/onnx/tensor.ts";
import type { Window } from "../../shared/text/windows.ts";
import type { Bert } from "../export/transformer.ts";
import { gather, type PieceInputs } from "../model/shard.ts";
import type { Weights } from "../model/weights.ts";
import type { Tunable } from "./tunable.ts";

/** A network that is being trained. */
export interface StateReader {
  states(inputs: PieceInputs): Promise<Float32Array>;
}

/** The encoder of one run: it turns pretrained weights into parameters, and trained ones back into a whole encoder. */
export class TunedEncoder {
  /** The pieces of the training data. */
  readonly keys: Tensors;
  readonly spec: TuningSpec;
  /** The pieces in each training item. */
  readonly lengths: readonly number[];
  /** The row of `ADDED_WORDS` for each piece of the training data. Any other piece has row 0, which stays zero. */
  private readonly rows = new Map<number, number>();

  constructor(
    readonly tunable: Tunable,
    items: readonly Window[],
  ) {
    this.lengths = items.map((item) => {
      const ids = tunable.sequencesOf([item]).flat();
      for (const id of ids) this.rows.set(id, this.rows.get(id) ?? this.rows.size + 1);
      return ids.length;
    });
    this.keys = { [ADDED_WORD_KEYS]: store("uint32", new Uint32Array(this.rows.keys()), [this.rows.size]) };
    this.spec = describeTuning(tunable.bert.shape, tunable.tuning, this.keys);
  }

  /** A model in which this encoder has parameters. */
  within({ manifest, tensors }: ModelParts): ModelParts {
    return { manifest: { ...manifest, tuning: this.tunable.tuning }, tensors: { ...tensors, ...this.keys } };
  }

  initialWeights(): Weights {
    const { tensors } = this.tunable.bert;
    const pretrained = this.spec.parameters.filter(({ name }) => name !== ADDED_WORDS);
    return Object.fromEntries(pretrained.map(({ name }) => [name, floatsOf(tensors[name])]));
  }

  inputsOf(windows: readonly Window[], hides?: () => boolean): PieceInputs {
    const { ids, ...pieces } = this.tunable.piecesOf(windows, hides);
    if (!this.spec.embeddings) return { pieces, bags: {} };
    const rows = Int32Array.from(ids, (id) => this.rows.get(id) ?? 0);
    // With no weight, row 0 gets no gradient from the mask.
    return { pieces, bags: { [ADDED_WORDS]: { ...gather(rows), weights: Float32Array.from(rows, Math.sign) } } };
  }

  /** The tokens' states, as the network gives them now. */
  rowsOn(network: StateReader): TokenRows {
    return async (windows) => {
      await this.tunable.fill(windows);
      return network.states(this.inputsOf(windows));
    };
  }

  /** The whole encoder, with these weights in place of the pretrained ones. */
  withWeights(weights: Weights): Bert {
    const { shape } = this.tunable.bert;
    const tensors: Record<string, StoredTensor> = { ...this.tunable.bert.tensors };
    for (const { name, shape } of this.spec.parameters) {
      if (name !== ADDED_WORDS) tensors[name] = store("float32", weights[name], shape);
    }
    if (this.spec.embeddings) {
      const { words } = describeEmbeddings(shape);
      const [table, added] = [floatsOf(tensors[words.name]), weights[ADDED_WORDS]];
      for (const [id, row] of this.rows) {
        for (let i = 0; i < shape.width; i++) table[id * shape.width + i] += added[row * shape.width + i];
      }
      tensors[words.name] = store("float32", table, words.shape);
    }
    return { shape, tensors };
  }
}
