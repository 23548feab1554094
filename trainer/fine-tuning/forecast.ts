// How long fine-tuning will take and how much memory it needs, said before the first step.

import { totalmem } from "node:os";
import * as tf from "@tensorflow/tfjs-core";
import { max, mean, sum } from "d3-array";
import { parametersOfBlock } from "../../shared/encoder/transformer.ts";
import { SpanletError } from "../../shared/errors.ts";
import type { Parameter } from "../../shared/network/parameter.ts";
import { sizeOf } from "../../shared/onnx/tensor.ts";
import type { Operations, Slot } from "../backends/operations.ts";
import { SET_UP } from "../backends/optional.ts";
import { sample } from "../backends/trial.ts";
import { encodePieces } from "../model/transformer.ts";
import type { Schedule } from "../settings/defaults.ts";
import { LARGEST_READ } from "../system/files.ts";
import { duration } from "../system/progress.ts";
import { counted } from "../system/terminal.ts";
import type { TunedEncoder } from "./tuned-encoder.ts";

/** A wasm thread's memory ends at 4 GB, and some of that is lost between tensors. */
const WASM_BYTES = 3.6e9;

/** What a step keeps for each piece and layer, with the gradients, in multiples of the width. */
const ACTIVATIONS = 50;

/** Node, TensorFlow.js, onnxruntime and the tokenizer. */
const RUNTIME_BYTES = 5e8;

/** A forward pass's share of a step's time. */
const FORWARD = 1 / 3;

/** What a run will do, beside its own epochs. */
export interface Plan extends Schedule {
  /** The pieces that are scored after each epoch. */
  readonly devPieces: number;
  /** How many runs of this size it amounts to, with the one that is scored on held-out data. */
  readonly runs: number;
}

const floatsIn = (parameters: readonly Parameter[]): number => sum(parameters, ({ shape }) => sizeOf(shape));
const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`;

/** The seconds that one layer takes for a step on sequences of these lengths, measured on this machine as it now is. */
async function secondsPerLayer(ops: Operations, { spec }: TunedEncoder, lengths: Int32Array): Promise<number> {
  const blocks = spec.blocks.slice(0, 1);
  const parameters = parametersOfBlock(blocks[0]);
  const [weights, means, squares] = [0, 1, 2].map(() =>
    parameters.map(({ name, shape }) => tf.tidy(() => tf.variable(tf.abs(sample<tf.Rank>(name, shape, 0.01))))),
  );
  const layer = { shape: spec.shape, blocks, parameters };
  const pass = {
    ops,
    weights: Object.fromEntries(parameters.map(({ name }, i) => [name, weights[i] as tf.Tensor as tf.Tensor2D])),
    drop: (x: tf.Tensor2D) => x,
  };
  const states = new Float32Array(sum(lengths) * spec.shape.width).map((_, i) => Math.sin(i));
  const inputs = {
    pieces: { lengths, states, firsts: Int32Array.from({ length: sum(lengths) }, (_, i) => i) },
    bags: {},
  };
  async function step(): Promise<void> {
    tf.tidy(() => {
      const slots = tf
        .grads(() => tf.sum(tf.square(encodePieces(pass, layer, inputs))))(weights)
        .map((gradient, i) => ({ weights: weights[i], mean: means[i], square: squares[i], gradient }));
      ops.update(
        slots.map((slot) => ({ ...slot, rate: 1e-6, decayFactor: 1 }) as Slot),
        1,
      );
    });
    // A GPU's work is done only once something is read.
    await weights[1].data();
  }
  // The first steps compile the kernels.
  for (let i = 0; i < 2; i++) await step();
  const began = performance.now();
  let steps = 0;
  for (; steps < 3 || (steps < 20 && performance.now() - began < 500); steps++) await step();
  tf.dispose([weights, means, squares]);
  return (performance.now() - began) / 1000 / steps;
}

/** The bytes that each thread's tensors take on a long batch, and those that the process takes in all. */
function memoryOf({ spec, lengths, tunable }: TunedEncoder, { batchSize, threads }: Plan): [own: number, all: number] {
  const [usual = 0, longest = 0] = [mean(lengths), max(lengths)];
  const pieces = Math.min(batchSize * longest, 1.5 * batchSize * usual + longest) / threads;
  const weights = 4 * floatsIn(spec.parameters);
  const activations = 4 * ACTIVATIONS * spec.shape.width * spec.blocks.length * pieces;
  // The weights, two moments and the gradient.
  const own = 4 * weights + activations;
  const pretrained = sum(Object.values(tunable.bert.tensors), ({ bytes }) => bytes.length);
  // Beside the threads: the first and the best weights, a checkpoint's copy of three groups, and the gradients' exchange.
  const copies = 5 + (threads > 1 ? 2 * threads : 0);
  return [own, RUNTIME_BYTES + 3 * pretrained + threads * own + copies * weights];
}

/** Refuses a run that cannot fit, and otherwise describes it in some lines. */
export async function forecast(ops: Operations, encoder: TunedEncoder, given: Plan): Promise<string[]> {
  const { spec, lengths, tunable } = encoder;
  const { shape, blocks, parameters } = spec;
  const plan = { ...given, threads: ops.name === "wasm" ? given.threads : 1 };
  const [own, all] = memoryOf(encoder, plan);
  const floats = floatsIn(parameters);
  // A checkpoint has four floats for each weight, and must be read again.
  if (16 * floats > 0.98 * LARGEST_READ) {
    const most = Math.floor((0.98 * LARGEST_READ) / 16 / floatsIn(parametersOfBlock(blocks[0])));
    throw new SpanletError(`A checkpoint of this run would be over 2 GB. Train fewer layers: --fine-tune ${most}.`);
  }
  if (ops.name === "wasm" && own > WASM_BYTES) {
    throw new SpanletError(
      `This run needs about ${gigabytes(own)} in each thread, and the wasm backend has ${gigabytes(WASM_BYTES)}. ` +
        "Use a smaller --batch-size, fewer layers in --fine-tune, or another --backend.",
    );
  }

  const { batchSize, epochs, threads, devPieces, runs } = plan;
  const shard = Math.min(lengths.length, Math.ceil(batchSize / threads));
  const usual = Math.ceil(mean(lengths) ?? 1);
  const perPiece = (await secondsPerLayer(ops, encoder, new Int32Array(shard).fill(usual))) / (shard * usual);
  const trained = blocks.length * epochs * ((runs * sum(lengths)) / threads + FORWARD * devPieces);
  const readOnce = FORWARD * ((shape.layers - blocks.length) * sum(lengths) + shape.layers * devPieces);
  const part = spec.embeddings ? "the embeddings and all" : `the top ${blocks.length} of`;
  const disk = 16 * floats + (spec.embeddings ? 0 : 4 * shape.width * (sum(lengths) + devPieces));
  return [
    `fine-tuning ${part} ${counted(shape.layers, "layer")} of ${tunable.source.name}: ${(floats / 1e6).toFixed(1)} million weights`,
    `expect about ${duration(perPiece * (trained + readOnce))}, ${gigabytes(all)} of memory, and ${gigabytes(disk)} of disk while it runs`,
    ...(ops.name === "wasm" && process.platform === "linux"
      ? [`the tensorflow backend is several times as fast for this, even on a CPU: "${SET_UP} --cpu" installs it`]
      : []),
    ...(all > totalmem()
      ? [`warning: this machine has ${gigabytes(totalmem())}. Train fewer layers, or with fewer --threads.`]
      : []),
  ];
}
