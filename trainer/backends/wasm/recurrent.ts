import * as tf from "@tensorflow/tfjs-core";
import { type Schedule, schedule } from "../../../shared/kernels/schedule.ts";
import { fused } from "../fused.ts";
import type { Recurrence } from "../operations.ts";
import { denseForward, Factor, inputGradient, layerGradients } from "./dense.ts";
import type { Heap } from "./heap.ts";

/**
 * What the forward pass leaves, one row for each token in the schedule's order: the gates [N, G H], the state before
 * the token [N, H], and the memory [B + N, H], which begins with the zeros before the first step.
 */
type Trace = [gates: tf.Tensor2D, lastStates: tf.Tensor2D, memories: tf.Tensor2D];

/** A time step: how many sequences run, and where its rows of the trace begin. */
interface Step {
  readonly count: number;
  readonly first: number;
  readonly memory: number;
  readonly lastMemory: number;
}

function stepsOf({ counts, order }: Schedule): Step[] {
  const steps: Step[] = [];
  let first = 0;
  for (const count of counts) {
    steps.push({ count, first, memory: order.length + first, lastMemory: steps.at(-1)?.memory ?? 0 });
    first += count;
  }
  return steps;
}

/** Returns a function from a row's number to its address. */
function rowsOf(heap: Heap, matrix: tf.Tensor2D): (row: number) => number {
  const address = heap.at(matrix);
  return (row) => address + row * matrix.shape[1] * 4;
}

function forward(heap: Heap, inputs: tf.Tensor2D, layer: Recurrence, plan: Schedule): [tf.Tensor2D, Trace] {
  const [hidden, width] = layer.recurrent.weights.shape;
  const tokens = plan.rows.length;
  const sequences = plan.order.length;
  const out = heap.empty([tokens, hidden]);
  const trace: Trace = [
    heap.empty([tokens, width]),
    heap.empty([tokens, hidden]),
    heap.zeros([sequences + tokens, hidden]),
  ];
  const [gates, lastStates, memories] = trace.map((matrix) => rowsOf(heap, matrix));
  const state = heap.at(heap.zeros([sequences, hidden]));
  const weights = Factor.of(heap, layer.recurrent.weights, tokens);
  const rows = heap.upload(plan.rows);
  for (const { count, first, memory, lastMemory } of stepsOf(plan)) {
    heap.copy(state, lastStates(first), count * hidden * 4);
    weights.multiply(state, count, gates(first), heap.at(layer.recurrent.bias));
    heap.kernels.cellStep(
      layer.cell === "lstm",
      count,
      hidden,
      rows + first * 4,
      heap.at(inputs),
      gates(first),
      state,
      memories(lastMemory),
      memories(memory),
      heap.at(out),
    );
  }
  return [out, trace];
}

/** The gradients of the input's share of the gates, by token, and of the state's share, in the schedule's order. */
function backward(heap: Heap, dOut: tf.Tensor2D, layer: Recurrence, plan: Schedule, trace: Trace): tf.Tensor2D[] {
  const hidden = dOut.shape[1];
  const dInputs = heap.empty(trace[0].shape);
  const dGates = heap.empty(trace[0].shape);
  const [gates, lastStates, memories, dGateRows] = [...trace, dGates].map((matrix) => rowsOf(heap, matrix));
  const dState = heap.at(heap.zeros([plan.order.length, hidden]));
  const dMemory = heap.at(heap.zeros([plan.order.length, hidden]));
  const weights = Factor.transposed(heap, layer.recurrent.weights, plan.rows.length);
  const rows = heap.upload(plan.rows);
  for (const { count, first, memory, lastMemory } of stepsOf(plan).reverse()) {
    heap.kernels[`${layer.cell}Gradient`](
      count,
      hidden,
      rows + first * 4,
      gates(first),
      lastStates(first),
      memories(lastMemory),
      memories(memory),
      heap.at(dOut),
      dState,
      dMemory,
      heap.at(dInputs),
      dGateRows(first),
    );
    if (first > 0) weights.accumulate(dGateRows(first), count, dState);
  }
  return [dInputs, dGates];
}

/** Only the state's products run step by step. The input's, and all weight gradients, are one product each. */
export function recurrent(heap: Heap, x: tf.Tensor2D, layer: Recurrence): tf.Tensor2D {
  const { input, recurrent, frozen } = layer;
  const plan = schedule(layer.lengths, layer.backwards);
  return fused([x, input.weights, input.bias, recurrent.weights, recurrent.bias], () => {
    const joined = frozen ? tf.concat([x, frozen], 1) : x;
    const [value, kept] = forward(heap, denseForward(heap, joined, input), layer, plan);
    return {
      value,
      saved: [joined, ...kept],
      gradient(dOut, [wholeInput, ...trace]) {
        const [dInputs, dGates] = backward(heap, dOut, layer, plan, trace);
        return [
          inputGradient(heap, dInputs, input.weights, x.shape[1]),
          ...layerGradients(heap, dInputs, wholeInput),
          ...layerGradients(heap, dGates, trace[1]),
        ];
      },
    };
  });
}
