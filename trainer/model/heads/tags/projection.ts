// A tagger that starts from a base keeps the base's projection onto its teacher's vectors below its emissions. A few
// examples go further in that space, and since both layers are linear, the file needs only their product.

import type { ModelParts } from "../../../../shared/file/manifest.ts";
import { projectionName, type TagsHead } from "../../../../shared/heads/tags/head.ts";
import { multiply, rowsOf } from "../../../vectors/pca.ts";
import { restoreWeights } from "../../quantise.ts";
import type { Weights } from "../../weights.ts";

/**
 * The initial weights of the head of this name: the base's projection, and emissions of zero. Random ones would send
 * noise down into the encoder in the first steps.
 */
export function projectionOf(
  { manifest, tensors }: ModelParts,
  name: string,
  tags: number,
): { width: number; weights: Weights } {
  const [weights, bias] = ["weights", "bias"].map((part) =>
    restoreWeights(tensors, { name: `${manifest.heads[0].name}.${part}` }),
  );
  const own = projectionName({ name });
  const emissions = new Float32Array(bias.length * tags);
  return {
    width: bias.length,
    weights: { [`${own}.weights`]: weights, [`${own}.bias`]: bias, [`${name}.weights`]: emissions },
  };
}

export function withoutProjection<Head extends Pick<TagsHead, "name" | "projection">>(
  head: Head,
  weights: Weights,
): { head: Head; weights: Weights } {
  const [lower, upper] = [projectionName(head), head.name];
  const bias = weights[`${upper}.bias`];
  const emissions = { values: weights[`${upper}.weights`], width: bias.length };
  const rows = rowsOf({ values: weights[`${lower}.weights`], width: head.projection as number });
  return {
    head: { ...head, projection: undefined },
    weights: {
      [`${upper}.weights`]: multiply(rows, emissions).values,
      [`${upper}.bias`]: multiply([weights[`${lower}.bias`]], emissions).values.map((value, tag) => value + bias[tag]),
    },
  };
}
