import * as tf from "@tensorflow/tfjs-core";
import { ADAM, type Slot } from "../operations.ts";

export function update(slots: readonly Slot[], clip: number): void {
  tf.tidy(() => {
    const norm = tf.sqrt(tf.addN(slots.map(({ gradient }) => tf.sum(tf.square(gradient)))));
    const scale = tf.div(clip, tf.maximum(norm, clip));
    for (const slot of slots) {
      const rows = slot.rows && tf.tensor1d(slot.rows, "int32");
      const read = (variable: tf.Variable): tf.Tensor => (rows ? tf.gather(variable, rows) : variable);
      const write = (variable: tf.Variable, values: tf.Tensor): void =>
        variable.assign(rows ? tf.tensorScatterUpdate(variable, tf.expandDims(rows, 1), values) : values);

      const slope = tf.mul(slot.gradient, scale);
      const mean = tf.add(tf.mul(read(slot.mean), ADAM.beta1), tf.mul(slope, 1 - ADAM.beta1));
      const square = tf.add(tf.mul(read(slot.square), ADAM.beta2), tf.mul(tf.square(slope), 1 - ADAM.beta2));
      const step = tf.div(tf.mul(mean, slot.rate), tf.add(tf.sqrt(square), ADAM.epsilon));
      write(slot.weights, tf.sub(tf.mul(read(slot.weights), slot.shrink), step));
      write(slot.mean, mean);
      write(slot.square, square);
    }
  });
}
