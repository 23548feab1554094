import { expect, test } from "vitest";
import { simd } from "../../shared/engines/simd/index.ts";
import { readModelFile } from "../../shared/file/model-file.ts";
import { describeNetwork, parametersOf } from "../../shared/file/spec.ts";
import { partsOf, shardOf } from "../../test/backends/networks.ts";
import { exportModel } from "../export/export.ts";
import { restoreWeights, withWeights } from "./quantise.ts";
import { withHidden } from "./resize.ts";
import { initialWeights } from "./weights.ts";

async function outputOf(parts) {
  const names = parametersOf(describeNetwork(parts)).map((one) => [one.name, restoreWeights(parts.tensors, one)]);
  const network = await simd.open(readModelFile(exportModel(withWeights(parts, Object.fromEntries(names), "int8"))));
  return [...(await network.run(shardOf(parts, [7, 3], 1).batch)).tokens];
}

test.each([
  ["gru", 1, true],
  ["lstm", 2, false],
])(
  "a widened %s of %i layers computes what it did, and so does one that is narrowed again",
  async (cell, layers, skip) => {
    const architecture = {
      embedder: { features: ["word", "shape"], gaps: true, width: 8 },
      encoder: { kind: "recurrent", cell, layers, hidden: 8, directions: 2, skip },
      heads: [{ kind: "features", name: "tokens", unit: "token", width: 8 }],
    };
    const untrained = partsOf(architecture, 20, 8);
    const base = withWeights(untrained, initialWeights(describeNetwork(untrained), 1), "int8");
    const expected = (await outputOf(base)).map((value) => expect.closeTo(value, 3));
    const wide = withHidden(base, 16, 2);
    expect(wide.manifest.encoder.hidden).toBe(16);
    expect(await outputOf(wide)).toEqual(expected);
    if (layers === 1) expect(await outputOf(withHidden(wide, 8, 3))).toEqual(expected);
  },
);
