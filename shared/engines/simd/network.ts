import type { ModelParts } from "../../file/manifest.ts";
import { describeNetwork, type NetworkSpec } from "../../file/spec.ts";
import type { Workspace } from "../../kernels/workspace.ts";
import type { Batch, Network, Outputs } from "../../network/batch.ts";
import { type HeadSpec, needsReads, outputWidthOf } from "../../network/layers.ts";
import { isTransposed, widthOf } from "../../network/parameter.ts";
import type { Tensors } from "../../onnx/tensor.ts";
import { CachedRows } from "./cached-rows.ts";
import { Dense, type Placed, type Rows } from "./dense.ts";
import { Embedder } from "./embedder.ts";
import { RecurrentEncoder } from "./encoder.ts";
import { readRows, type Step, stepOf } from "./layers.ts";
import { STATE_BOUND } from "./recurrent.ts";

export const SIMD = "simd";

interface CompiledHead {
  readonly name: string;
  readonly steps: readonly Step[];
  readonly width: number;
  readonly needsReads: boolean;
  /** The part of its only layer that reads the skip connection, if that is cached. */
  readonly skipped?: Dense;
}

/** A head that is one narrow layer is cut in two, since its part for the skip connection depends on the token alone. */
function compile(head: HeadSpec, { embedder, encoder }: NetworkSpec, space: Workspace, tensors: Tensors): CompiledHead {
  const { name, layers } = head;
  const [layer] = layers;
  const facts = { name, width: outputWidthOf(head), needsReads: needsReads(head) };
  const isOneLayer = layers.length === 1 && layer.op === "dense" && !isTransposed(layer);
  if (!encoder?.skip || !isOneLayer || widthOf(layer) > embedder.outputWidth) {
    return { ...facts, steps: layers.map((one) => stepOf(one, space, tensors)), skipped: undefined };
  }
  const cut = encoder.width - embedder.outputWidth;
  const own = new Dense(space, tensors, layer, { start: 0, end: cut });
  const skipped = new Dense(space, tensors, layer, { start: cut, end: encoder.width });
  return {
    ...facts,
    steps: [({ address, stride, count }) => own.apply({ address, stride, count, bound: STATE_BOUND })],
    skipped,
  };
}

export class SimdNetwork implements Network {
  readonly engine = SIMD;
  private readonly embedder: Embedder;
  private readonly heads: CompiledHead[];
  private readonly encoding:
    | { encoder: RecurrentEncoder; cached: CachedRows; width: number; skip: boolean }
    | undefined;
  /** Whether a batch whose reads are all of the forward stack can skip the backward one, as generation does. */
  private readonly mayGoForwardOnly: boolean;

  constructor(
    private readonly space: Workspace,
    parts: ModelParts,
    cachedTokens: number,
  ) {
    const spec = describeNetwork(parts);
    this.embedder = new Embedder(space, spec.embedder, parts.tensors);
    this.heads = spec.heads.map((head) => compile(head, spec, space, parts.tensors));
    this.mayGoForwardOnly = spec.encoder?.directions === 2 && spec.heads.every(needsReads);
    if (!spec.encoder) return;
    const encoder = new RecurrentEncoder(space, spec.encoder, parts.tensors);
    const skip = Boolean(spec.encoder.skip) && this.heads.some(({ skipped }) => !skipped);
    const layers = [...encoder.inputs, ...this.heads.flatMap(({ skipped }) => skipped ?? [])];
    // A language model's rows are wide, and it mostly reads a token at a time.
    const mostTokens = spec.heads.every(needsReads) ? Math.ceil(cachedTokens / 4) : cachedTokens;
    const cached = new CachedRows(space, this.embedder, { layers, embedding: skip, mostTokens });
    this.encoding = { encoder, cached, width: spec.encoder.directions * spec.encoder.hidden, skip };
  }

  async run(batch: Batch): Promise<Outputs> {
    const { space, embedder, encoding } = this;
    const count = batch.ids.length / embedder.spec.slots;
    return space.scoped(() => {
      const cached = encoding?.cached.apply(batch.ids, count) ?? [];
      const states = this.statesOf(batch, count, cached);
      let next = encoding?.encoder.inputs.length ?? 0;
      const outputs: Record<string, Float32Array> = {};
      for (const { name, steps, width, needsReads, skipped } of this.heads) {
        if (needsReads && !batch.reads) continue;
        let rows = states;
        for (const step of steps) rows = step(rows, batch);
        if (skipped) {
          const { address, places } = cached[next++];
          space.kernels.addRows(address, rows.stride, places, count, rows.address);
        }
        outputs[name] = readRows(space, rows, width);
      }
      return outputs;
    });
  }

  private statesOf(batch: Batch, count: number, cached: readonly Placed[]): Rows {
    const { space, embedder, encoding } = this;
    if (!encoding) return embedder.apply(batch.ids);
    const { encoder, width, skip } = encoding;
    const skipped = skip ? embedder.spec.outputWidth * 4 : 0;
    const stride = width * 4 + skipped;
    const states = { address: space.allocate(count * stride), stride, count };
    const forwardOnly = this.mayGoForwardOnly && Boolean(batch.reads?.every((read) => read % 2 === 0));
    encoder.apply(batch, cached, states, forwardOnly);
    const { address, places } = cached[cached.length - 1];
    if (skip) space.kernels.gatherRows(address, skipped, places, count, states.address + width * 4, stride);
    return states;
  }
}
