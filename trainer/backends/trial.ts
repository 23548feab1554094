import "@tensorflow/tfjs-backend-cpu";
import * as tf from "@tensorflow/tfjs-core";
import { Random } from "../../shared/random.ts";
import type { Operations } from "./operations.ts";
import { portable } from "./portable/index.ts";

/** A fixed computation that any implementation can run. It makes its own inputs, and names its results. */
export type Trial = (ops: Operations) => Record<string, tf.Tensor>;

export type Outcome = Readonly<Record<string, Float32Array>>;

/** How far an implementation may be from the portable one: absolutely up to 1, relatively beyond. */
export const TOLERANCE = 1e-4;

/** Values between `-scale` and `scale`, always the same for a name. */
export function sample<R extends tf.Rank = tf.Rank.R2>(
  name: string,
  shape: tf.ShapeMap[R],
  scale = 1,
): tf.Tensor<NoInfer<R>> {
  const random = new Random("trial", name);
  const values = Float32Array.from({ length: tf.util.sizeFromShape(shape) }, () => (2 * random.float() - 1) * scale);
  return tf.tensor(values, shape);
}

/** The gradient that `differentiate` passes back into a value of this shape. */
export const weightsFor = (shape: number[]): tf.Tensor => tf.add(sample<tf.Rank>("weight", shape), 1.25);

/** A function's value and its gradient for each input. Every part of the value is given a different weight. */
export function differentiate<Inputs extends Record<string, tf.Tensor>>(
  inputs: Inputs,
  compute: (inputs: Inputs) => tf.Tensor,
): Record<string, tf.Tensor> {
  const results: Record<string, tf.Tensor> = {};
  const gradients = tf.grads(() => {
    const value = compute(inputs);
    results.value = tf.keep(tf.clone(value));
    return tf.sum(tf.mul(value, weightsFor(value.shape)));
  })(Object.values(inputs));
  for (const [index, name] of Object.keys(inputs).entries()) results[`gradient of ${name}`] = gradients[index];
  return results;
}

/** Runs a trial on tfjs's current backend. */
export async function outcomeOf(trial: Trial, ops: Operations): Promise<Outcome> {
  const tensors = tf.tidy(() => trial(ops));
  const outcome: Record<string, Float32Array> = {};
  for (const [name, tensor] of Object.entries(tensors)) outcome[name] = Float32Array.from(await tensor.data());
  tf.dispose(tensors);
  return outcome;
}

/** Runs the portable operations on tfjs's plain backend, which shares no arithmetic with any fast path. */
export async function inPlainJavaScript(run: (ops: Operations) => Promise<Outcome>): Promise<Outcome> {
  const current = tf.getBackend();
  await tf.setBackend("cpu");
  try {
    return await run(portable);
  } finally {
    if (current) await tf.setBackend(current);
  }
}

export const expectedOf = (trial: Trial): Promise<Outcome> => inPlainJavaScript((ops) => outcomeOf(trial, ops));

/** Describes each result that is beyond the tolerance. */
export function disagreements(actual: Outcome, expected: Outcome): string[] {
  return Object.entries(expected).flatMap(([name, values]) => {
    const found = actual[name];
    if (found?.length !== values.length) return [`${name} has ${found?.length} numbers, not ${values.length}`];
    const isClose = (value: number, at: number): boolean =>
      Math.abs(found[at] - value) <= TOLERANCE * Math.max(1, Math.abs(value));
    const wrong = values.findIndex((value, at) => !isClose(value, at));
    return wrong < 0 ? [] : [`${name}[${wrong}] is ${found[wrong]}, not ${values[wrong]}`];
  });
}
