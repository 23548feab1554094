import { graphFingerprint } from "../../file/checksum.ts";
import type { ModelParts } from "../../file/manifest.ts";
import { Workspace } from "../../kernels/workspace.ts";
import type { Network } from "../../network/batch.ts";
import { RUN } from "../../text/windows.ts";
import type { Engine } from "../engine.ts";
import { SIMD, SimdNetwork } from "./network.ts";

/** How many distinct tokens a network remembers: in a pool, and opened `alone`. For the default tagger, each takes 1.7 kB. */
export const CACHED_TOKENS = { default: 4096, least: RUN, alone: 16_384 } as const;

export interface SimdPool {
  open(parts: ModelParts): Promise<Network>;
}

/** Opens networks that share one wasm memory, and so one scratch area. None is freed until all are. */
export function simdPool({ cachedTokens = CACHED_TOKENS.default }: { cachedTokens?: number } = {}): SimdPool {
  const space = new Workspace();
  return {
    open: async (parts) =>
      new SimdNetwork(space, parts, { tokens: Math.max(CACHED_TOKENS.least, cachedTokens), lazy: false }),
  };
}

/** Fused int8 kernels in wasm SIMD. They read the file's weights, not its graph, so they take only an unedited one. */
export const simd: Engine = {
  name: SIMD,
  covers: ({ manifest, nodes }) => !manifest.embedder.transformer && graphFingerprint(nodes) === manifest.graph,
  open: async (file) => new SimdNetwork(new Workspace(), file, { tokens: CACHED_TOKENS.alone, lazy: true }),
};
