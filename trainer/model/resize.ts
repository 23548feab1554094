// Gives a base's encoder another width, so that one base serves every `--size`.

import { range, sort, sum } from "d3-array";
import { type EncoderSpec, GATES } from "../../shared/encoder/recurrent.ts";
import type { ModelParts } from "../../shared/file/manifest.ts";
import { describeNetwork } from "../../shared/file/spec.ts";
import { type Dense, type Parameter, widthOf } from "../../shared/network/parameter.ts";
import { type StoredTensor, store } from "../../shared/onnx/tensor.ts";
import { restoreWeights } from "./quantise.ts";
import { initialWeights } from "./weights.ts";

/** In a list of the old rows or columns that the new ones come from: one that is new. */
const NEW = -1;

/** The places of some units in several blocks that lie side by side, as gates and directions do. */
const inBlocks = (blocks: readonly (readonly number[])[], width: number): number[] =>
  blocks.flatMap((units, block) => units.map((unit) => (unit === NEW ? NEW : block * width + unit)));

/**
 * A narrower encoder keeps the units that the layer above reads most. A wider one adds random units that nothing reads
 * yet, so it starts out computing what the base does.
 */
export function withHidden<Base extends ModelParts>(base: Base, hidden: number, seed: number): Base {
  const before = describeNetwork(base);
  const { stack, cell, hidden: had, directions, width } = before.encoder as EncoderSpec;
  const manifest = { ...base.manifest, encoder: { ...base.manifest.encoder, hidden } };
  const fresh = initialWeights(describeNetwork({ ...base, manifest }), seed);
  const tensors: Record<string, StoredTensor> = { ...base.tensors };

  function rearrange({ name, shape }: Parameter, rows: readonly number[], columns: readonly number[]): void {
    const [old, values] = [restoreWeights(base.tensors, { name }), fresh[name]];
    const stride = shape[shape.length - 1];
    for (const [r, row] of rows.entries()) {
      for (const [c, column] of columns.entries()) {
        if (column !== NEW) values[r * columns.length + c] = row === NEW ? 0 : old[row * stride + column];
      }
    }
    tensors[name] = store("float32", values, shape.length === 1 ? [columns.length] : [rows.length, columns.length]);
  }
  function rearrangeDense({ weights, bias }: Dense, rows: readonly number[], columns: readonly number[]): void {
    rearrange(weights, rows, columns);
    rearrange(bias, [0], columns);
  }

  /** For each direction, the units to keep, by the squared weights that `readers` give them. */
  function unitsFor(readers: readonly Dense[]): number[][] {
    const matrices = readers.map((reader) => ({
      values: restoreWeights(base.tensors, reader.weights),
      stride: widthOf(reader),
    }));
    const strength = (row: number): number =>
      sum(matrices, ({ values, stride }) => sum(values.subarray(row * stride, (row + 1) * stride), (one) => one * one));
    return range(directions).map((direction) => {
      const strongest = sort(range(had), (unit) => -strength(direction * had + unit));
      return range(hidden).map((place) => strongest[place] ?? NEW);
    });
  }

  const projection = before.heads[0].layers[0] as Dense;
  const units = stack.map((_, layer) => unitsFor(stack[layer + 1]?.map(({ input }) => input) ?? [projection]));
  stack.forEach((layer, depth) => {
    layer.forEach(({ input, recurrent }, direction) => {
      const own = units[depth][direction];
      const gates = inBlocks(new Array(GATES[cell]).fill(own), had);
      rearrangeDense(input, depth > 0 ? inBlocks(units[depth - 1], had) : range(input.weights.shape[0]), gates);
      rearrangeDense(recurrent, own, gates);
    });
  });
  const states = [...inBlocks(units[stack.length - 1], had), ...range(directions * had, width)];
  rearrangeDense(projection, states, range(widthOf(projection)));
  return { ...base, manifest, tensors };
}
