/** What a deployment's module may import, with its source. Each is an entry of `dist/`, so a worker takes only its own. */
export const PARTS = {
  servedModel: "edge/catalog.ts",
  packedModel: "edge/packed-model.ts",
  openerOf: "edge/opener.ts",
  modelsEntrypoint: "edge/entrypoint.ts",
  warmUp: "edge/warm-up.ts",
  simdPool: "shared/engines/simd/index.ts",
  onnxruntime: "shared/engines/onnxruntime.ts",
  recognisers: "shared/recognisers/index.ts",
  ruledTagger: "shared/rules/ruled-tagger.ts",
} as const;

export type Part = keyof typeof PARTS;
