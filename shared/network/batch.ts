/** Sequences of at least one token each, concatenated with no padding. */
export interface Batch {
  readonly lengths: Int32Array;
  /** [tokens, slots]: the table rows of each token, laid out as the embedder's spec says. */
  readonly ids: Int32Array;
  /** For a model on a transformer: the transformer's states, [tokens, width]. */
  readonly context?: Float32Array;
  /** For a language model: the states to score, each as `token * directions + direction`. */
  readonly reads?: Int32Array;
  /**
   * For a language model, with sequences of one length: the forward stack's initial state, if it is not zeros. It is
   * [layers, hidden and cell state, sequences, hidden], and the run overwrites it with the final state.
   */
  readonly carry?: Float32Array;
}

/** Each head's scores, by its name: a row for each token, each sequence or each read. */
export type Outputs = Readonly<Record<string, Float32Array>>;

export interface Network {
  /** The name of what runs it. */
  readonly engine: string;
  /** How many distinct tokens it remembers, if it does. What remembers their ids is sized to match. */
  readonly cachedTokens?: number;
  /** A sequence's scores do not depend on the rest of the batch. */
  run(batch: Batch): Promise<Outputs>;
}
