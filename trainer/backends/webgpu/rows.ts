import * as tf from "@tensorflow/tfjs-core";
import { linearInRows } from "../fused.ts";
import type { Links } from "../operations.ts";
import type { Device } from "./device.ts";
import { boundsOf, groupsFor, type Kernel } from "./kernel.ts";

/** A thread for each number of the result. The links are sorted by target, so no two threads write to one place. */
const SUM_ROWS = {
  name: "sum of rows",
  reads: { table: "f32", bounds: "u32", sources: "u32", weights: "f32" },
  writes: { sums: "f32" },
  numbers: { width: "u32", size: "u32" },
  code: /* wgsl */ `
    fn run(group: u32, lane: u32) {
      let at = group * LANES + lane;
      if (at >= given.size) { return; }
      let row = at / given.width;
      var sum = 0f;
      for (var link = bounds[row]; link < bounds[row + 1]; link++) {
        sum += weights[link] * table[sources[link] * given.width + at % given.width];
      }
      sums[at] = sum;
    }`,
} as const satisfies Kernel;

function follow(device: Device, table: tf.Tensor2D, links: Links, count: number): tf.Tensor2D {
  const width = table.shape[1];
  if (links.sources.length === 0) return tf.fill([count, width], 0);
  const counts = new Int32Array(count);
  for (const target of links.targets) counts[target]++;
  const bounds = boundsOf(counts);
  const next = bounds.slice();
  const sources = new Int32Array(links.sources.length);
  const weights = new Float32Array(sources.length);
  links.targets.forEach((target, link) => {
    sources[next[target]] = links.sources[link];
    weights[next[target]++] = links.weights[link];
  });
  const sums = device.empty([count, width]);
  device.dispatch(SUM_ROWS, groupsFor(sums.size), { table, bounds, sources, weights, sums, width, size: sums.size });
  return sums;
}

export function sumRows(device: Device, table: tf.Tensor2D, links: Links, count: number): tf.Tensor2D {
  return linearInRows(follow.bind(null, device), table, links, count);
}
