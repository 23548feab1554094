// Quantises a model's float weights and writes its file, as the end of training does.

import { describeNetwork, parametersOf } from "../../../shared/file/spec.ts";
import { exportModel } from "../../../trainer/export/export.ts";
import { CONSTANT } from "../../../trainer/export/graph-builder.ts";
import { openModelFile } from "../../../trainer/loading/open-model.ts";
import { restoreWeights, withWeights } from "../../../trainer/model/quantise.ts";
import { serve } from "./serve.ts";

const { manifest, tensors } = await openModelFile(process.argv[2]);
const parts = {
  manifest,
  tensors: Object.fromEntries(Object.entries(tensors).filter(([name]) => !name.startsWith(CONSTANT))),
};
const weights = Object.fromEntries(
  parametersOf(describeNetwork(parts)).map((one) => [one.name, restoreWeights(tensors, one)]),
);

await serve({ export: () => exportModel(withWeights(parts, weights, "int8")).length });
