import type { ModelParts } from "../../shared/file/manifest.ts";
import { backboneOf, describeNetwork } from "../../shared/file/spec.ts";
import { type HeadSpec, parametersOfHead } from "../../shared/network/layers.ts";
import type { Parameter } from "../../shared/network/parameter.ts";
import type { Weights } from "./weights.ts";

/** For each row or column of `fresh`, the one of `old` that stands for the same thing, or -1. */
function align(fresh: Parameter, old: Parameter, axis: 0 | 1): number[] {
  const [wanted, had] = [fresh, old].map(({ axes, shape }) => {
    const labels = axes?.[axis]?.();
    return Array.from({ length: shape[axis] ?? 1 }, (_, i) => labels?.[i] ?? i);
  });
  const places = new Map(had.map((label, i) => [label, i]));
  return wanted.map((label) => places.get(label) ?? -1);
}

function copy(fresh: Parameter, old: Parameter, from: Float32Array, to: Float32Array): void {
  const [rows, columns] = [align(fresh, old, 0), align(fresh, old, 1)];
  rows.forEach((row, r) => {
    columns.forEach((column, c) => {
      if (row >= 0 && column >= 0) to[r * columns.length + c] = from[row * (old.shape[1] ?? 1) + column];
    });
  });
}

/**
 * Copies into `weights` what an earlier model has learned: its embedder, its encoder, and each head of a kind that the
 * new model has too. Rows and columns are matched by their labels, so vocabularies and label sets may differ.
 */
export function transfer(
  earlier: ModelParts,
  valuesOf: (parameter: Parameter) => Float32Array,
  parts: ModelParts,
  weights: Weights,
): void {
  const [before, after] = [earlier, parts].map(describeNetwork);
  const backbone = backboneOf(before);
  for (const fresh of backboneOf(after)) {
    const old = backbone.find(({ name }) => name === fresh.name);
    // A new input adds nothing at first, so that the network starts out computing what it did.
    if (old) copy(fresh, old, valuesOf(old), weights[fresh.name].fill(0));
  }
  after.heads.forEach((head, i) => {
    const ofKind = (heads: readonly HeadSpec[], { manifest }: ModelParts): HeadSpec[] =>
      heads.filter((_, at) => manifest.heads[at].kind === parts.manifest.heads[i].kind);
    const match = ofKind(before.heads, earlier)[ofKind(after.heads, parts).indexOf(head)];
    for (const old of match ? parametersOfHead(match) : []) {
      const fresh = parametersOfHead(head).find(({ name }) => name === head.name + old.name.slice(match.name.length));
      if (fresh) copy(fresh, old, valuesOf(old), weights[fresh.name]);
    }
  });
}
