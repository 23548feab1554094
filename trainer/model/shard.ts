import type { BagSpec, EmbedderSpec } from "../../shared/embedder/embedder.ts";
import type { Batch } from "../../shared/network/batch.ts";
import type { Bags } from "../backends/operations.ts";

/** Added to a logit, it masks that column out of a softmax. */
export const MASKED = -1e4;

/** What turns the loss of hard targets into the loss that a teacher expects: see `heads/tags/soft.ts`. */
export interface SoftTargets {
  /** For each logit: the hard target less the teacher's probability. */
  readonly residuals: Float32Array;
  /** The same for a CRF's transitions. */
  readonly transitions?: Float32Array;
  /** For each logit: `MASKED` if the teacher does not know its label. */
  readonly mask?: Float32Array;
}

/** What one head should give for a shard. */
export interface Targets {
  /** The right column of each row of logits; for multi-label classes, 0 or 1 for each logit; or the rows that have `vectors`. */
  readonly gold: Int32Array;
  /** A teacher's vectors, for a head that imitates them. */
  readonly vectors?: Float32Array;
  /** How many predictions the loss sums over. */
  readonly count: number;
  readonly soft?: SoftTargets;
  /** For an inner layer of tags: the entities whose tokens it tags. `gold` has a tag for each of `rows`. */
  readonly parents?: {
    /** Their tokens, by their rows of the states. */
    readonly rows: Int32Array;
    readonly lengths: Int32Array;
    /** For each of those tokens, its entity's label. */
    readonly labels: Int32Array;
  };
  /** For a sampled softmax: for each column, the log of its probability of being sampled, and whether it was. */
  readonly sampling?: { readonly logProbabilities: Float32Array; readonly sampled: Uint8Array };
}

/** What the trained layers of a transformer read: its own sequences of pieces, with the special ones and no padding. */
export interface Pieces {
  readonly lengths: Int32Array;
  /** [pieces, width]: the output of the frozen layers, or if there are none, each piece's pretrained embedding. */
  readonly states: Float32Array;
  /** For each token, the number of its first piece. */
  readonly firsts: Int32Array;
}

/** A batch as the trainer's network takes it. */
export interface Inputs extends Omit<Batch, "carry"> {
  /** For each sparse parameter, by name, the rows that are read and where they go. */
  readonly bags: Readonly<Record<string, Bags>>;
  readonly pieces?: Pieces;
}

export type PieceInputs = Required<Pick<Inputs, "pieces" | "bags">>;

/** One thread's part of a training batch. */
export interface Shard extends Inputs {
  /** By the name of the head. A head that has none sits the step out. */
  readonly targets: Readonly<Record<string, Targets>>;
  /** Seeds dropout. */
  readonly seed: number;
}

export const tokensIn = (lengths: Int32Array): number => lengths.reduce((sum, length) => sum + length, 0);

/** A bag for each token, of the known rows in its slots. */
function tokenBags(ids: Int32Array, stride: number, { offset, slots, pooling }: BagSpec): Bags {
  const most = (ids.length / stride) * slots;
  const [sources, targets, weights] = [new Int32Array(most), new Int32Array(most), new Float32Array(most).fill(1)];
  let count = 0;
  for (let token = 0; token * stride < ids.length; token++) {
    const first = count;
    for (let at = token * stride + offset, end = at + slots; at < end; at++) {
      if (ids[at] === 0) continue;
      sources[count] = ids[at];
      targets[count++] = token;
    }
    if (pooling === "mean") weights.fill(1 / (count - first), first, count);
  }
  return { sources: sources.slice(0, count), targets: targets.slice(0, count), weights: weights.slice(0, count) };
}

export const inputsOf = ({ slots, bags }: EmbedderSpec, { lengths, ids, context, reads }: Batch): Inputs => ({
  lengths,
  ids,
  context,
  reads,
  bags: Object.fromEntries(bags.flatMap((bag) => (bag.frozen ? [] : [[bag.table.name, tokenBags(ids, slots, bag)]]))),
});

/** Bags of one row each, which gather those rows. */
export const gather = (rows: Int32Array): Bags => ({
  sources: rows,
  targets: rows.map((_, i) => i),
  weights: new Float32Array(rows.length).fill(1),
});
