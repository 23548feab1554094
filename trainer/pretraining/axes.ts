// A teacher's vectors are kept by their coordinates along its principal axes, in which a few hundred bytes say nearly all.

import { floatsOf, store, type Tensors } from "../../shared/onnx/tensor.ts";
import { quantised } from "../export/int8.ts";
import { restoreWeights } from "../model/quantise.ts";
import { meanOf, multiply, principalAxes, subtract, type Table } from "../vectors/pca.ts";

const MOST_AXES = 256;

const DIRECTIONS = { name: "directions" };

/** `mean`, `variances`, and `directions` [the teacher's width, axes]. A base keeps them, so that it can be adapted. */
export type Axes = Tensors;

/** It changes `rows`. */
export async function fitAxes(rows: readonly Float32Array[]): Promise<Axes> {
  const mean = new Float32Array(meanOf(rows));
  subtract(rows, mean);
  const axes = (await principalAxes(rows)).slice(0, Math.min(MOST_AXES, mean.length - (mean.length % 4)));
  const directions = new Float32Array(mean.length * axes.length).map(
    (_, i) => axes[i % axes.length].direction[Math.floor(i / axes.length)],
  );
  const variances = Float32Array.from(axes, ({ variance }) => Math.max(0, variance));
  return {
    mean: store("float32", mean, [mean.length]),
    variances: store("float32", variances, [axes.length]),
    ...quantised({ ...DIRECTIONS, shape: [mean.length, axes.length], channels: 1 }, directions),
  };
}

/** It changes `rows`. */
export function coordinatesOf(rows: readonly Float32Array[], axes: Axes): Table {
  subtract(rows, floatsOf(axes.mean));
  return multiply(rows, { values: restoreWeights(axes, DIRECTIONS), width: axes.variances.shape[0] });
}

/**
 * The factors that half whiten the first `width` coordinates, and leave them a mean variance of 1. Without whitening a few
 * strong axes would be all that a student learns, and with all of it, the noise of the weak ones would count as much.
 */
export function halfWhitening(axes: Axes, width: number): Float32Array {
  const variances = floatsOf(axes.variances).slice(0, width);
  const deviations = variances.map((variance) => Math.sqrt(variance + 1e-6 * variances[0]));
  const mean = deviations.reduce((sum, deviation) => sum + deviation / deviations.length, 0);
  return deviations.map((deviation) => 1 / Math.sqrt(deviation * mean));
}
