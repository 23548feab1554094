import type { HeadSpec } from "../../network/layers.ts";
import { dense, keyedRows, type Parameter } from "../../network/parameter.ts";
import { rowsFor } from "../../onnx/tensor.ts";
import type { Below } from "../kind.ts";

/** When a text is too unfamiliar to answer: see `familiarity.ts`. */
export interface Abstention {
  /** Of each signal, on held-out texts. */
  readonly means: readonly number[];
  readonly deviations: readonly number[];
  readonly threshold: number;
}

/** Classifies a whole text, from the pooled states and from a linear model over n-grams. */
export interface ClassesHead {
  readonly kind: "classes";
  readonly name: string;
  readonly labels: readonly string[];
  /** A label's logit is `network` times the network's, plus `ngrams` times the n-gram model's, plus `bias`. */
  readonly blend: { readonly network: number; readonly ngrams: number; readonly bias: number };
  /** Present if a text can have any number of labels: the probability from which one is selected. */
  readonly threshold?: number;
  /** Set if the pooled states are normalised, as a base's sentence vectors must be. */
  readonly normalised?: boolean;
  /** How the states are pooled. Without it, by their maximum, or by their mean if there is no encoder. */
  readonly pooling?: "max" | "mean";
  readonly abstention?: Abstention;
}

/** The names of the n-gram model's tensors. */
export const ngramNames = ({ name }: Pick<ClassesHead, "name">): Record<"keys" | "idf" | "table", string> => ({
  keys: `${name}.ngrams.keys`,
  idf: `${name}.ngrams.idf`,
  table: `${name}.ngrams.table`,
});

/** The names of the tensors that say where each class's training texts lie. A model with nothing pretrained lacks them. */
export const centroidNames = ({ name }: Pick<ClassesHead, "name">): Record<"centre" | "table", string> => ({
  centre: `${name}.centroids.centre`,
  table: `${name}.centroids.table`,
});

export function describeClasses(head: ClassesHead, { width, encoder, tensors }: Below): Omit<HeadSpec, "name"> {
  const names = ngramNames(head);
  const labels = (): readonly string[] => head.labels;
  const ngrams: Parameter = {
    name: names.table,
    shape: [rowsFor(tensors[names.keys]), head.labels.length],
    initRange: 0,
    sparse: true,
    channels: 1,
    // A text's n-grams have unit length together, so their weights must grow far larger than the network's.
    rateFactor: 4,
    axes: [keyedRows(tensors[names.keys]), labels],
  };
  return {
    layers: [
      { op: `${head.pooling ?? (encoder ? "max" : "mean")}-pool` },
      ...(head.normalised ? [{ op: "normalise" } as const] : []),
      { op: "dense", ...dense(head.name, width, head.labels.length, [undefined, labels]) },
    ],
    extras: [ngrams],
  };
}
