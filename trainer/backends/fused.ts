import * as tf from "@tensorflow/tfjs-core";
// tfjs-core's Node build leaves out the gradients of its own operations. This is the smallest package that adds them.
import "@tensorflow/tfjs-layers";

// This only silences tfjs's notices, which advise on packages that are not the user's to choose.
tf.enableProdMode();

export interface Fused<Value extends tf.Tensor, Saved extends tf.Tensor[]> {
  readonly value: Value;
  /** What the gradient needs. Other tensors of the forward pass are freed at once. */
  readonly saved: Saved;
  /** One gradient for each input. */
  gradient(dValue: Value, saved: Saved): tf.Tensor[];
}

/** Makes a forward pass and its hand-written gradient one operation on tfjs's tape. */
export function fused<Value extends tf.Tensor, const Saved extends tf.Tensor[]>(
  inputs: readonly tf.Tensor[],
  forward: () => Fused<Value, Saved>,
): Value {
  return tf.customGrad<Value>((...parameters) => {
    const { value, saved, gradient } = forward();
    (parameters[inputs.length] as tf.GradSaveFunc)(saved);
    return { value, gradFunc: (dValue, kept) => gradient(dValue, kept as Saved) };
  })(...inputs);
}
