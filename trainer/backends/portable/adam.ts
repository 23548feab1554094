import * as tf from "@tensorflow/tfjs-core";
import { ADAM, type Slot } from "../operations.ts";

/** The parts of a step that a backend may do its own way. */
export interface Shortcuts {
  /** Returns a table with new values in some of its rows. It may write into the old one. */
  replaceRows(table: tf.Tensor, rows: tf.Tensor1D, values: tf.Tensor): tf.Tensor;
  sumOfSquares(x: tf.Tensor): tf.Tensor;
  /** Steps a parameter that is not a table. `slope` is its gradient after clipping. */
  stepWhole?(slot: Slot, slope: tf.Tensor, scalar: (value: number) => tf.Scalar): void;
}

const STOCK: Shortcuts = {
  replaceRows: (table, rows, values) => tf.tensorScatterUpdate(table, tf.expandDims(rows, 1), values),
  sumOfSquares: (x) => tf.sum(tf.square(x)),
};

export function update(slots: readonly Slot[], clip: number, { replaceRows, sumOfSquares, stepWhole } = STOCK): void {
  // On a GPU each scalar is an upload, so each is made once.
  const scalars = new Map<number, tf.Scalar>();
  const scalar = (value: number): tf.Scalar => {
    const tensor = scalars.get(value) ?? tf.keep(tf.scalar(value));
    scalars.set(value, tensor);
    return tensor;
  };
  const blend = (old: tf.Tensor, fresh: tf.Tensor, kept: number): tf.Tensor =>
    tf.add(tf.mul(old, scalar(kept)), tf.mul(fresh, scalar(1 - kept)));

  function step(slot: Slot, slope: tf.Tensor): void {
    const rows = slot.rows && tf.tensor1d(slot.rows, "int32");
    const read = (variable: tf.Variable): tf.Tensor => (rows ? tf.gather(variable, rows) : variable);
    const write = (variable: tf.Variable, values: tf.Tensor): void =>
      variable.assign(rows ? replaceRows(variable, rows, values) : values);

    const mean = blend(read(slot.mean), slope, ADAM.beta1);
    const square = blend(read(slot.square), tf.square(slope), ADAM.beta2);
    const change = tf.div(tf.mul(mean, scalar(slot.rate)), tf.add(tf.sqrt(square), scalar(ADAM.epsilon)));
    write(slot.weights, tf.sub(tf.mul(read(slot.weights), scalar(slot.decayFactor)), change));
    write(slot.mean, mean);
    write(slot.square, square);
  }

  tf.tidy(() => {
    const norm = tf.sqrt(tf.addN(slots.map(({ gradient }) => sumOfSquares(gradient))));
    const scale = tf.div(scalar(clip), tf.maximum(norm, scalar(clip)));
    for (const slot of slots.filter(({ gradient }) => gradient.size > 0)) {
      tf.tidy(() => ((!slot.rows && stepWhole) || step)(slot, tf.mul(slot.gradient, scale), scalar));
    }
  });
  tf.dispose([...scalars.values()]);
}
