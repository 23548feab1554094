import { commonSpace } from "./workspace.ts";

/** The indices of the `count` largest values above `floor`, the largest first. Of equal values, the earlier comes first. */
export function largest(values: Float32Array, count: number, floor = 0): number[] {
  const space = commonSpace();
  const most = Math.min(count, values.length);
  return space.scoped(() => {
    const heap = space.allocate(8 * most + 8);
    const found = space.kernels.largest(space.copy(values), values.length, most, floor, heap);
    const indices: number[] = [];
    for (let i = 0; i < found; i++) indices.push(space.ints[heap / 4 + 2 * i]);
    return indices;
  });
}
