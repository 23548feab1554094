import * as tf from "@tensorflow/tfjs-core";
import { fused } from "../fused.ts";
import type { Dense, Recurrence } from "../operations.ts";
import { Padding } from "../portable/padding.ts";
import { layerGradients, project } from "../projection.ts";
import type { Raw } from "./raw.ts";

// TensorFlow's GRUBlockCell resets before the state's product, and ours after it, so the steps are written out here.
// T steps, B sequences, H state.

/** Each is [T, B, H]. `recalled` is the state's share of the candidate, before the reset. */
type Trace = [lastStates: tf.Tensor, updates: tf.Tensor, resets: tf.Tensor, candidates: tf.Tensor, recalled: tf.Tensor];

/** Takes the input's share of the gates, [T, B, 3 H], and returns the states, [T, B, H]. */
function forward(raw: Raw, inputs: tf.Tensor3D, { weights, bias }: Dense): [tf.Tensor, Trace] {
  const hidden = weights.shape[0];
  const sizes = [2 * hidden, hidden];
  const [gateInputs, candidateInputs] = tf.split(inputs, sizes, 2).map((part) => tf.unstack(part));
  const steps: Trace[] = [];
  let state = tf.fill<tf.Rank.R2>([inputs.shape[1], hidden], 0);
  const states = gateInputs.map((gateInput, step) => {
    const [gates, recalled] = tf.split(tf.add(raw.product(state, weights), bias), sizes, 1);
    const [update, reset] = tf.split(tf.sigmoid(tf.add(gateInput, gates)), 2, 1);
    const candidate = tf.tanh(tf.add(candidateInputs[step], tf.mul(reset, recalled)));
    steps.push([state, update, reset, candidate, recalled]);
    state = tf.add(candidate, tf.mul(update, tf.sub(state, candidate)));
    return state;
  });
  return [tf.stack(states), steps[0].map((_, part) => tf.stack(steps.map((step) => step[part]))) as Trace];
}

/** The gradients of the input's share of the gates and of the state's share, each [T, B, 3, H]. */
function backward(raw: Raw, dOuts: tf.Tensor3D, weights: tf.Tensor2D, trace: Trace): tf.Tensor[] {
  const [lastStates, updates, resets, candidates, recalled] = trace;
  // A gate's gradient is the state's times a factor that the forward pass has settled, so those are found for all steps
  // at once, and a step is left with one product and four other operations.
  const taken = tf.sub(1, updates);
  const [byCandidate] = raw.run("TanhGrad", [candidates, taken]);
  const [byUpdate] = raw.run("SigmoidGrad", [updates, tf.sub(lastStates, candidates)]);
  const [byReset] = raw.run("SigmoidGrad", [resets, tf.mul(byCandidate, recalled)]);
  const stateFactors = tf.stack([byUpdate, byReset, tf.mul(byCandidate, resets)], 2);

  const [steps, sequences] = dOuts.shape;
  const factors = tf.unstack(tf.reshape(stateFactors, [steps, sequences, -1]));
  const kept = tf.unstack(updates);
  const dStates = tf.unstack(dOuts);
  for (let step = steps - 1; step > 0; step--) {
    const dState = dStates[step];
    const dGates = tf.mul<tf.Tensor2D>(tf.concat([dState, dState, dState], 1), factors[step]);
    dStates[step - 1] = tf.addN([dStates[step - 1], tf.mul(dState, kept[step]), raw.product(dGates, weights, "right")]);
  }
  const dAll = tf.expandDims(tf.stack(dStates), 2);
  return [tf.mul(dAll, tf.stack([byUpdate, byReset, byCandidate], 2)), tf.mul(dAll, stateFactors)];
}

/** Only the state's products run step by step. The input's, and all weight gradients, are one product each. */
export function gru(raw: Raw, x: tf.Tensor2D, layer: Recurrence): tf.Tensor2D {
  const { recurrent } = layer;
  const padding = new Padding(layer.lengths, layer.backwards);
  const inputs = project(raw.product, x, layer.input, layer.frozen);
  return fused([inputs, recurrent.weights, recurrent.bias], () => {
    const [states, kept] = forward(raw, padding.pad(inputs), recurrent);
    return {
      value: padding.unpad(states),
      saved: [recurrent.weights, ...kept],
      gradient(dOut, [weights, ...trace]) {
        const [dInputs, dGates] = backward(raw, padding.spread(dOut), weights, trace).map((part) =>
          padding.unpad(part),
        );
        return [dInputs, ...layerGradients(raw.product, padding.unpad(trace[0]), dGates)];
      },
    };
  });
}
