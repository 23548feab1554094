import { smallFloats } from "../../kernels/slab.ts";
import type { Workspace } from "../../kernels/workspace.ts";
import type { Batch } from "../../network/batch.ts";
import { type Layer, NORM_EPSILON } from "../../network/layers.ts";
import type { Tensors } from "../../onnx/tensor.ts";
import { Dense, type Rows } from "./dense.ts";

export type Step = (input: Rows, batch: Batch) => Rows;

function select(space: Workspace, { address }: Rows, reads: Int32Array, stride: number): Rows {
  const out = space.allocate(reads.length * stride);
  for (let i = 0; i < reads.length; i++) {
    space.bytes.copyWithin(out + i * stride, address + reads[i] * stride, address + (reads[i] + 1) * stride);
  }
  return { address: out, stride, count: reads.length };
}

function pool(space: Workspace, { address, stride }: Rows, lengths: Int32Array, mean: boolean): Rows {
  const out = space.zeros(lengths.length * stride);
  const unused = space.allocate(stride);
  const { kernels, floats } = space;
  for (let i = 0, from = address, to = out; i < lengths.length; from += lengths[i++] * stride, to += stride) {
    if (mean) {
      kernels.sumRows(from, lengths[i], stride / 4, to);
      for (let at = to / 4; at < (to + stride) / 4; at++) floats[at] /= lengths[i];
    } else kernels.maxRows(from, lengths[i], stride / 4, 0, to, unused);
  }
  return { address: out, stride, count: lengths.length };
}

function normalise(space: Workspace, { address, stride, count }: Rows): Rows {
  const out = space.allocate(count * stride);
  const { floats } = space;
  const width = stride / 4;
  for (let row = 0, from = address / 4, to = out / 4; row < count; row++, from += width, to += width) {
    let squares = 0;
    for (let i = 0; i < width; i++) squares += floats[from + i] * floats[from + i];
    const scale = 1 / Math.sqrt(squares / width + NORM_EPSILON);
    for (let i = 0; i < width; i++) floats[to + i] = floats[from + i] * scale;
  }
  return { address: out, stride, count };
}

/** A head's layer on the kernels. */
export function stepOf(layer: Layer, space: Workspace, tensors: Tensors): Step {
  switch (layer.op) {
    case "dense": {
      const dense = new Dense(space, tensors, layer);
      return (input) => dense.apply(input);
    }
    case "normalise":
      return (input) => normalise(space, input);
    case "select":
      return (input, { reads }) => select(space, input, reads as Int32Array, layer.width * 4);
    case "max-pool":
    case "mean-pool":
      return (input, { lengths }) => pool(space, input, lengths, layer.op === "mean-pool");
  }
}

/** Copies the first `width` floats of each row out of the workspace, after closing the gaps between them there. */
export function readRows(space: Workspace, { address, stride, count }: Rows, width: number): Float32Array {
  space.kernels.copyRows(address, stride, count, width * 4, address, width * 4);
  const values = smallFloats(count * width);
  values.set(space.floats.subarray(address / 4, address / 4 + count * width));
  return values;
}
