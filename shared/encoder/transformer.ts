import { type Dense, keyedRows, type Parameter } from "../network/parameter.ts";
import { rowsFor, type Tensors } from "../onnx/tensor.ts";

/** The sizes of an encoder of the BERT family, as a manifest holds them. */
export interface TransformerShape {
  readonly layers: number;
  readonly width: number;
  /** The number of attention heads. */
  readonly heads: number;
  /** The width inside a feed-forward network. */
  readonly inner: number;
  /** The most pieces in a sequence, special ones included. */
  readonly positions: number;
  readonly vocabulary: number;
  /** What layer normalisation adds to the variance. */
  readonly epsilon: number;
}

/** Which part of a transformer a run trains. */
export interface Tuning {
  /** How many of the lowest layers stay as they are, with the embeddings. Without it, everything is trained. */
  readonly frozenLayers?: number;
}

export interface NormSpec {
  readonly gain: Parameter;
  readonly bias: Parameter;
}

/** One layer: self-attention and a feed-forward network, each added to its input and then normalised. */
export interface BlockSpec {
  /** The queries, keys and values, side by side. */
  readonly attention: Dense;
  readonly attentionOutput: Dense;
  readonly attentionNorm: NormSpec;
  readonly intermediate: Dense;
  readonly output: Dense;
  readonly outputNorm: NormSpec;
}

export interface EmbeddingsSpec {
  readonly words: Parameter;
  /** Row 0 is the first piece's. Every piece is of the first token type, whose embedding is part of each row. */
  readonly positions: Parameter;
  readonly norm: NormSpec;
}

/** Added to an attention score, it masks that key. */
export const MASK_BIAS = -1e30;

/** It begins the name of every tensor of a transformer. */
export const TRANSFORMER = "transformer.";

/** The pieces that the training data has, in the order of their rows of `ADDED_WORDS`. */
export const ADDED_WORD_KEYS = `${TRANSFORMER}added.keys`;
export const ADDED_WORDS = `${TRANSFORMER}added`;

/** Its values are always pretrained, so it has no random start. */
const pretrained = (name: string, ...shape: Parameter["shape"]): Parameter => ({
  name: TRANSFORMER + name,
  shape,
  initRange: 0,
});

export const pretrainedDense = (name: string, inputs: number, outputs: number): Dense => ({
  weights: { ...pretrained(`${name}.weights`, inputs, outputs), channels: 1 },
  bias: pretrained(`${name}.bias`, outputs),
});

const norm = (name: string, width: number): NormSpec => ({
  gain: pretrained(`${name}.gain`, width),
  bias: pretrained(`${name}.bias`, width),
});

export const describeEmbeddings = ({ vocabulary, positions, width }: TransformerShape): EmbeddingsSpec => ({
  words: pretrained("words", vocabulary, width),
  positions: pretrained("positions", positions, width),
  norm: norm("norm", width),
});

export const describeBlocks = ({ layers, width, inner }: TransformerShape): BlockSpec[] =>
  Array.from({ length: layers }, (_, layer) => ({
    attention: pretrainedDense(`${layer}.attention`, width, 3 * width),
    attentionOutput: pretrainedDense(`${layer}.attention-output`, width, width),
    attentionNorm: norm(`${layer}.attention-norm`, width),
    intermediate: pretrainedDense(`${layer}.intermediate`, width, inner),
    output: pretrainedDense(`${layer}.output`, inner, width),
    outputNorm: norm(`${layer}.output-norm`, width),
  }));

export const parametersOfBlock = (block: BlockSpec): Parameter[] =>
  Object.values(block).flatMap((part: Dense | NormSpec) => Object.values(part));

/** The part of a transformer that a run trains. */
export interface TuningSpec {
  readonly shape: TransformerShape;
  /**
   * Present if the embeddings are trained. A step changes only the rows that it reads, so the words' table needs no
   * optimiser state: what a piece of the training data learns goes into `added`, which starts at zero.
   */
  readonly embeddings?: Omit<EmbeddingsSpec, "words"> & { readonly added: Parameter };
  readonly blocks: readonly BlockSpec[];
  readonly parameters: readonly Parameter[];
}

export function describeTuning(shape: TransformerShape, { frozenLayers }: Tuning, tensors: Tensors): TuningSpec {
  const blocks = describeBlocks(shape).slice(frozenLayers);
  const parameters = blocks.flatMap(parametersOfBlock);
  if (frozenLayers !== undefined) return { shape, blocks, parameters };
  const { positions, norm } = describeEmbeddings(shape);
  const keys = tensors[ADDED_WORD_KEYS];
  const added: Parameter = {
    name: ADDED_WORDS,
    shape: [rowsFor(keys), shape.width],
    initRange: 0,
    sparse: true,
    axes: [keyedRows(keys)],
  };
  const embeddings = { added, positions, norm };
  return { shape, embeddings, blocks, parameters: [added, positions, norm.gain, norm.bias, ...parameters] };
}
