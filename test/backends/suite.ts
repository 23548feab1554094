import * as tf from "@tensorflow/tfjs-core";
import { describe, expect, test } from "vitest";
import { WordVectors } from "../../shared/embedder/word-vectors.ts";
import { CELLS, type Cell, type Encoder } from "../../shared/encoder/recurrent.ts";
import type { Architecture, ModelParts } from "../../shared/file/manifest.ts";
import { describeNetwork, parametersOf } from "../../shared/file/spec.ts";
import type { Head } from "../../shared/heads/index.ts";
import type { Implementation } from "../../trainer/backends/names.ts";
import type { Operations } from "../../trainer/backends/operations.ts";
import { Unavailable } from "../../trainer/backends/optional.ts";
import { STARTERS } from "../../trainer/backends/select.ts";
import { findFault } from "../../trainer/backends/self-check.ts";
import {
  differentiate,
  disagreements,
  inPlainJavaScript,
  type Outcome,
  outcomeOf,
  sample,
  type Trial,
} from "../../trainer/backends/trial.ts";
import { lossOf } from "../../trainer/model/loss.ts";
import type { Pass } from "../../trainer/model/pass.ts";
import { DataParallel } from "../../trainer/run/parallel/data-parallel.ts";
import { HEADS, partsOf, shardOf, transformerParts, weightsOf } from "./networks.ts";
import { OPERATION_CASES } from "./operations.ts";

const LENGTHS = [4, 1, 6, 2];

const embedder = { features: ["word", "shape"], gaps: true, width: 12 } as const;
const encoderOf = (cell: Cell, independent: boolean): Encoder => ({
  kind: "recurrent",
  cell,
  layers: 2,
  hidden: 8,
  directions: 2,
  independent,
});
const withPieces = { ...embedder, pieces: { width: 8 } };
const twoHeads = [HEADS.tags.crf, HEADS.classes["one label"]];

const ARCHITECTURES: [string, Architecture][] = [
  ...Object.entries(HEADS).flatMap(([kind, heads]) =>
    Object.entries(heads).flatMap(([variant, head]) =>
      CELLS.map((cell): [string, Architecture] => [
        `${cell}, ${kind}, ${variant}`,
        { embedder, encoder: encoderOf(cell, kind === "language"), heads: [head] },
      ]),
    ),
  ),
  ["pieces and two heads", { embedder: withPieces, encoder: encoderOf("gru", false), heads: twoHeads }],
  ["pieces and two heads, with no encoder", { embedder: withPieces, heads: twoHeads }],
  [
    "a skip connection and a projection",
    {
      embedder: withPieces,
      encoder: { ...encoderOf("gru", false), skip: true },
      heads: [{ ...HEADS.tags.crf, projection: 8 } as Head],
    },
  ],
];

const BERT = { layers: 2, width: 12, heads: 3, inner: 20, positions: 9, vocabulary: 20, epsilon: 1e-12 };

const NETWORKS: [string, ModelParts][] = [
  ...ARCHITECTURES.map(([name, architecture]): [string, ModelParts] => [name, partsOf(architecture, 20, 8)]),
  ["a whole transformer and two heads", transformerParts(BERT, twoHeads)],
  ["a transformer's top layer", transformerParts(BERT, [HEADS.tags.softmax], 1)],
];

/** A whole network's loss, and the gradient of each parameter. */
function networkTrial(parts: ModelParts): Trial {
  const shard = shardOf(parts, LENGTHS, 1);
  const spec = describeNetwork(parts);
  const { heads } = parts.manifest;
  return (ops) => {
    const parameters = parametersOf(spec).map(({ name, shape }) => [name, sample<tf.Rank>(name, shape, 0.6)]);
    return differentiate(Object.fromEntries(parameters) as Pass["weights"], (weights) => {
      const pass: Pass = {
        spec,
        ops,
        weights,
        drop: (x) => x,
        vectors: new WordVectors(parts.tensors),
        frozenBags: [],
      };
      return lossOf(
        pass,
        heads,
        shard,
        heads.map(() => 1),
      );
    });
  };
}

/** A few steps of real training, with the scores after each, which would show weights that had gone stale. */
async function trainingOutcome(parts: ModelParts, ops: Operations): Promise<Outcome> {
  const network = new DataParallel(ops, parts, { dropout: 0.2, embeddingDropout: 0.2, weightDecay: 0.1 }, 1);
  await network.write("weights", weightsOf(describeNetwork(parts)));
  const outcome: Record<string, Float32Array> = {};
  for (const step of [1, 2, 3]) {
    const shard = shardOf(parts, LENGTHS.slice(step - 1), step);
    outcome[`loss ${step}`] = Float32Array.of(await network.train([shard], step, 0.01, step !== 2));
    const context = shard.pieces && (await network.states({ pieces: shard.pieces, bags: shard.bags }));
    const outputs = await network.run({ ...shard.batch, context, reads: Int32Array.of(0, 3) });
    for (const [name, scores] of Object.entries(outputs)) outcome[`${name} ${step}`] = scores;
    outcome[`mean ${step}`] = Object.values(await network.read("mean"))[0];
  }
  await network.dispose();
  return outcome;
}

/** Starts a backend. One that cannot start is skipped, unless SPANLET_REQUIRE_BACKENDS names it. */
export async function startIfPresent(name: Implementation): Promise<Operations | undefined> {
  try {
    return (await STARTERS[name](false)).ops;
  } catch (error) {
    const required = process.env.SPANLET_REQUIRE_BACKENDS?.split(",").includes(name);
    if (required || !(error instanceof Unavailable)) throw error;
    return undefined;
  }
}

/** The suite that every backend must pass. Each has its own test file, because native libraries can clash in one process. */
export function checkBackend(name: Implementation, ops: Operations | undefined): void {
  async function expectAgreement(run: (ops: Operations) => Promise<Outcome>): Promise<void> {
    const expected = await inPlainJavaScript(run);
    const before = tf.memory().numTensors;
    expect(disagreements(await run(ops as Operations), expected)).toEqual([]);
    expect(tf.memory().numTensors, "tensors").toBe(before);
    expect([ops?.name, tf.getBackend()]).toEqual([name, name]);
  }

  describe.skipIf(!ops)(name, () => {
    test("passes its self-check", async () => {
      expect(await findFault(ops as Operations, true)).toBeUndefined();
    });

    test.each(OPERATION_CASES)("%s", (_, trial) => expectAgreement((each) => outcomeOf(trial, each)));

    test.each(NETWORKS)("loss and gradients: %s", (_, parts) =>
      expectAgreement((each) => outcomeOf(networkTrial(parts), each)),
    );

    test.each(NETWORKS)("training: %s", (_, parts) => expectAgreement((each) => trainingOutcome(parts, each)));
  });
}
