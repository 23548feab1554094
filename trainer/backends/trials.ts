import * as tf from "@tensorflow/tfjs-core";
import { sum } from "d3-array";
import { type Cell, GATES } from "../../shared/encoder/recurrent.ts";
import { TagSet } from "../../shared/heads/tags/tag-set.ts";
import { Random } from "../../shared/random.ts";
import type { GoldPaths, Slot } from "./operations.ts";
import { differentiate, sample, type Trial } from "./trial.ts";

/** Whole numbers below `limit`, always the same for a name. */
export function choices(name: string, count: number, limit: number): Int32Array {
  const random = new Random("trial", name);
  return Int32Array.from({ length: count }, () => random.below(limit));
}

export function denseTrial(rows: number, inputs: number, outputs: number, exact = false): Trial {
  return (ops) =>
    differentiate(
      {
        x: sample("x", [rows, inputs]),
        weights: sample("weights", [inputs, outputs]),
        bias: sample<tf.Rank.R1>("bias", [outputs]),
      },
      ({ x, ...layer }) => ops.dense(x, { ...layer, exact }),
    );
}

export interface LayerShape {
  readonly cell: Cell;
  readonly lengths: readonly number[];
  readonly backwards: boolean;
  readonly inputs: number;
  /** The number of further columns of input, which take no gradient. */
  readonly frozen: number;
  readonly hidden: number;
}

export function recurrentTrial({ cell, lengths, backwards, inputs, frozen, hidden }: LayerShape): Trial {
  const width = GATES[cell] * hidden;
  return (ops) =>
    differentiate(
      {
        x: sample("x", [sum(lengths), inputs]),
        inputWeights: sample("input weights", [inputs + frozen, width], 2 / Math.sqrt(inputs + frozen)),
        inputBias: sample<tf.Rank.R1>("input bias", [width]),
        stateWeights: sample("state weights", [hidden, width], 2 / Math.sqrt(hidden)),
        stateBias: sample<tf.Rank.R1>("state bias", [width]),
      },
      ({ x, inputWeights, inputBias, stateWeights, stateBias }) =>
        ops.recurrent(x, {
          cell,
          input: { weights: inputWeights, bias: inputBias },
          recurrent: { weights: stateWeights, bias: stateBias },
          lengths: Int32Array.from(lengths),
          backwards,
          frozen: frozen > 0 ? sample("frozen", [sum(lengths), frozen]) : undefined,
        }),
    );
}

export function attentionTrial(lengths: readonly number[], heads: number, size: number, scale = 1): Trial {
  return (ops) =>
    differentiate({ x: sample("x", [sum(lengths), 3 * heads * size], scale) }, ({ x }) =>
      ops.attention(x, Int32Array.from(lengths), heads),
    );
}

export function layerNormTrial(rows: number, width: number): Trial {
  return (ops) =>
    differentiate(
      {
        x: tf.add<tf.Tensor2D>(sample("x", [rows, width]), 2),
        gain: sample<tf.Rank.R1>("gain", [width]),
        bias: sample<tf.Rank.R1>("bias", [width]),
      },
      ({ x, ...norm }) => ops.layerNorm(x, { ...norm, epsilon: 1e-5 }),
    );
}

export function geluTrial(rows: number, width: number, scale = 4): Trial {
  return (ops) => differentiate({ x: sample("x", [rows, width], scale) }, ({ x }) => ops.gelu(x));
}

export function embeddingBagTrial(rows: number, width: number, entries: number, count: number): Trial {
  const sources = choices("sources", entries, rows);
  const targets = choices("targets", entries, count);
  const weights = Float32Array.from(choices("weights", entries, 9), (choice) => choice / 4 - 0.6);
  return (ops) =>
    differentiate({ table: sample("table", [rows, width]) }, ({ table }) =>
      ops.embeddingBag(table, { sources, targets, weights }, count),
    );
}

export function maxPoolTrial(lengths: readonly number[], width: number): Trial {
  return (ops) =>
    differentiate({ x: sample("x", [sum(lengths), width]) }, ({ x }) => ops.maxPool(x, Int32Array.from(lengths)));
}

/** Random legal tags for sentences of the given lengths. */
export function goldPaths(lengths: readonly number[], tagSet: TagSet): GoldPaths {
  const random = new Random("trial", "gold");
  const tags = lengths.flatMap((length) => {
    const spans = [];
    for (let start = random.below(2); start < length; ) {
      const end = Math.min(length, start + 1 + random.below(3));
      spans.push({ start, end, label: tagSet.labels[random.below(tagSet.labels.length)] });
      start = end + random.below(3);
    }
    return [...tagSet.encode(spans, length)];
  });
  return { tags: Int32Array.from(tags), lengths: Int32Array.from(lengths), legal: tagSet.allowedTransitions() };
}

export function crfTrial(lengths: readonly number[], labels: number, scale = 2): Trial {
  const tagSet = new TagSet(Array.from({ length: labels }, (_, label) => `L${label}`));
  const states = tagSet.size + 1;
  return (ops) =>
    differentiate(
      {
        scores: sample("scores", [sum(lengths), tagSet.size], scale),
        transitions: sample("transitions", [states, states]),
      },
      ({ scores, transitions }) => ops.crfLoss(scores, transitions, goldPaths(lengths, tagSet)),
    );
}

export function crossEntropyTrial(rows: number, classes: number, scale = 3): Trial {
  return (ops) =>
    differentiate({ scores: sample("scores", [rows, classes], scale) }, ({ scores }) =>
      ops.crossEntropy(scores, choices("gold", rows, classes)),
    );
}

/** Two steps of Adam on a matrix, on a vector, and on some rows of a table. */
export function updateTrial(clip: number, rows: readonly number[]): Trial {
  const shapes: Record<string, number[]> = { matrix: [5, 7], vector: [3], table: [9, 6] };
  return (ops) => {
    const parameters = Object.entries(shapes).map(([name, shape]) => ({
      name,
      weights: tf.variable(sample<tf.Rank>(name, shape)),
      mean: tf.variable(sample<tf.Rank>(`${name} mean`, shape, 0.1)),
      square: tf.variable(tf.square(sample<tf.Rank>(`${name} square`, shape, 0.5))),
      rows: name === "table" ? Int32Array.from(rows) : undefined,
    }));
    for (const step of [1, 2]) {
      const slots = parameters.map(({ name, ...slot }, index): Slot => {
        const shape = slot.rows ? [rows.length, shapes[name][1]] : shapes[name];
        const gradient = sample<tf.Rank>(`${name} gradient ${step}`, shape) as Slot["gradient"];
        return { ...slot, gradient, decayFactor: 1 - index / 20, rate: 0.1 * (step + index) };
      });
      ops.update(slots, clip);
    }
    const results: Record<string, tf.Tensor> = {};
    for (const parameter of parameters) {
      for (const part of ["weights", "mean", "square"] as const) {
        results[`${parameter.name} ${part}`] = tf.clone(parameter[part]);
        parameter[part].dispose();
      }
    }
    return results;
  };
}
