import * as tf from "@tensorflow/tfjs-core";
import { ADAM, type Operations } from "../operations.ts";
import { type Shortcuts, update } from "../portable/adam.ts";
import type { Raw } from "./raw.ts";

/** Adam with TensorFlow's fused operations, which pass over a parameter once, where the stock ones do a dozen times. */
export function adamOn(raw: Raw): Operations["update"] {
  // The fused step works only on TensorFlow's own variables. These three are lent each parameter's memory in turn.
  const handles = ["weights", "mean", "square"].map((name) => raw.variable(name));
  const shortcuts: Shortcuts = {
    // Changing a few rows in place spares a copy of the whole table.
    replaceRows: (...operands) => raw.run("InplaceUpdate", operands)[0],
    sumOfSquares: (x) => tf.mul(raw.run("L2Loss", [x])[0], 2),
    stepWhole({ weights, mean, square, rate, decayFactor }, slope, scalar) {
      const variables = [weights, mean, square];
      if (decayFactor !== 1) tf.tidy(() => weights.assign(tf.mul(weights, scalar(decayFactor))));
      variables.forEach((variable, i) => {
        raw.run("AssignVariableOp", [handles[i], variable], 0);
        // TensorFlow would copy memory that something else still refers to.
        variable.assign(slope);
      });
      // The rate has the correction for the moments' bias in it, so both powers of beta are given as 0.
      const numbers = [0, 0, rate, ADAM.beta1, ADAM.beta2, ADAM.epsilon].map(scalar);
      raw.run("ResourceApplyAdam", [...handles, ...numbers, slope], 0);
      for (const [i, variable] of variables.entries()) variable.assign(raw.read(handles[i]));
    },
  };
  return (slots, clip) => update(slots, clip, shortcuts);
}
