import type { TransformerShape } from "../encoder/transformer.ts";
import { keyedRows, type Parameter } from "../network/parameter.ts";
import { rowsFor, type Tensors } from "../onnx/tensor.ts";
import type { Cut } from "../text/cuts.ts";
import type { FeatureName } from "./features.ts";
import { MOST_PIECES } from "./pieces.ts";
import { vectorWidthOf } from "./word-vectors.ts";

/** How a token becomes a vector, as a manifest holds it. */
export interface Embedder {
  /** The facts about a token's spelling whose embeddings are summed. */
  readonly features: readonly FeatureName[];
  /** Whether what lies before a token (nothing, a space, a line break or a blank line) is one more feature. */
  readonly gaps: boolean;
  /** The width of the features' embeddings: 0 if there are none. */
  readonly width: number;
  /** Present if a token also has a bag of sub-word pieces. Their embeddings are averaged, unless it says to sum them. */
  readonly pieces?: { readonly width: number; readonly pooling?: BagSpec["pooling"] };
  /**
   * Set if the tables of features and pieces are a base's, which training leaves as they are. What it learns of a feature
   * goes into a second table, whose rows are added to the base's.
   */
  readonly frozen?: boolean;
  /** Where the tokenizer cuts inside words, because the training data has spans that begin or end there. */
  readonly cuts?: readonly Cut[];
  /**
   * A transformer whose last states are further input. Only Node can run such a model. A frozen one is found by its name.
   * One that was `tuned` is part of the file, and the name says what it began as.
   */
  readonly transformer?: {
    readonly name: string;
    readonly width: number;
    readonly tuned?: TransformerShape;
    /** Of a frozen one that is part of another model's file, since training that model again replaces it. */
    readonly checksum?: string;
  };
}

/** The tensors that say which key each row of a table belongs to. */
export const FEATURE_KEYS = "features.keys";
export const ADDED_KEYS = "added.keys";
export const PIECE_KEYS = "pieces.keys";

/** Some columns of a batch's `ids`. The ONNX graph takes them as an input of this name. */
export interface IdColumns {
  readonly input: string;
  readonly offset: number;
  readonly slots: number;
}

/** An embedding bag. Row 0 of its table is all zeros, and stands for an unknown key or an empty slot. */
export interface BagSpec extends IdColumns {
  readonly table: Parameter;
  /** The name of the table's keys. */
  readonly keys: string;
  /** Whether the table is a base's. It is then a fixed part of the model, as the word vectors are, and no parameter. */
  readonly frozen: boolean;
  /** Where its result starts in the embedding. Bags with the same column are added up. */
  readonly column: number;
  readonly width: number;
  /** The mean is over the slots that are not empty. */
  readonly pooling: "sum" | "mean";
}

/** A token's embedding is the concatenation of its bags, its word vector and the transformer's state. */
export interface EmbedderSpec extends Embedder {
  /** The ids that each token has. The first is its row of the word vectors. */
  readonly slots: number;
  /** Whichever it has of these: the features, the added features, and the pieces. */
  readonly bags: readonly BagSpec[];
  readonly vectorWidth: number;
  readonly outputWidth: number;
}

export const WORD_IDS: IdColumns = { input: "words", offset: 0, slots: 1 };

export function describeEmbedder(embedder: Embedder, tensors: Tensors): EmbedderSpec {
  const { features, gaps, pieces, frozen = false, transformer } = embedder;
  const bags: BagSpec[] = [];
  let slots = WORD_IDS.slots;
  function addBag(bag: Omit<BagSpec, "table" | "offset">): void {
    const table: Parameter = {
      name: `${bag.input}.table`,
      shape: [rowsFor(tensors[bag.keys]), bag.width],
      initRange: bag.keys === ADDED_KEYS ? 0 : 0.1,
      sparse: true,
      channels: 1,
      axes: [keyedRows(tensors[bag.keys])],
    };
    bags.push({ ...bag, offset: slots, table });
    slots += bag.slots;
  }

  const { width } = embedder;
  const summed = { slots: features.length + Number(gaps), column: 0, width, pooling: "sum" } as const;
  if (width > 0) addBag({ ...summed, input: "features", keys: FEATURE_KEYS, frozen });
  if (width > 0 && frozen) addBag({ ...summed, input: "added", keys: ADDED_KEYS, frozen: false });
  if (pieces) {
    addBag({
      pooling: "mean",
      ...pieces,
      input: "pieces",
      keys: PIECE_KEYS,
      slots: MOST_PIECES,
      column: width,
      frozen,
    });
  }
  const vectorWidth = vectorWidthOf(tensors);
  const outputWidth = width + (pieces?.width ?? 0) + vectorWidth + (transformer?.width ?? 0);
  return { ...embedder, slots, bags, vectorWidth, outputWidth };
}
