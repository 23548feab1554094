import type { ModelParts } from "../../file/manifest.ts";
import { describeNetwork, type NetworkSpec } from "../../file/spec.ts";
import type { Workspace } from "../../kernels/workspace.ts";
import type { Batch, Network, Outputs } from "../../network/batch.ts";
import { type HeadSpec, needsReads, outputWidthOf } from "../../network/layers.ts";
import { isTransposed, widthOf } from "../../network/parameter.ts";
import type { Tensors } from "../../onnx/tensor.ts";
import { CachedRows, type CacheSize } from "./cached-rows.ts";
import { Dense, type DensePart, type Placed, type Rows } from "./dense.ts";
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
  readonly skipped?: DensePart;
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
  const own = new Dense(space, tensors, { ...layer, inputs: { start: 0, end: cut } });
  const skipped = { ...layer, inputs: { start: cut, end: encoder.width } };
  return {
    ...facts,
    steps: [({ address, stride, count }) => own.apply({ address, stride, count, bound: STATE_BOUND })],
    skipped,
  };
}

interface Encoding {
  readonly encoder: RecurrentEncoder;
  readonly cached: CachedRows;
  /** Where the parts of a cached row begin: each direction's input projection, and each head's share. */
  readonly directions: readonly number[];
  readonly shares: readonly number[];
  /** And the embedding, if some head reads the skip connection as it is. */
  readonly embedding: number | undefined;
  /** The bytes of a token's state, without the skip connection. */
  readonly size: number;
}

export class SimdNetwork implements Network {
  readonly engine = SIMD;
  readonly cachedTokens: number;
  private readonly embedder: Embedder;
  private readonly heads: CompiledHead[];
  private readonly encoding: Encoding | undefined;
  /** Whether a batch whose reads are all of the forward stack can skip the backward one, as generation does. */
  private readonly mayGoForwardOnly: boolean;

  constructor(
    private readonly space: Workspace,
    parts: ModelParts,
    cache: CacheSize,
  ) {
    this.cachedTokens = cache.tokens;
    const { tensors } = parts;
    const spec = describeNetwork(parts);
    const { encoder, heads } = spec;
    this.embedder = new Embedder(space, spec.embedder, tensors);
    this.heads = heads.map((head) => compile(head, spec, space, tensors));
    this.mayGoForwardOnly = encoder?.directions === 2 && heads.every(needsReads);
    if (!encoder) return;
    const inputs = encoder.stack[0].map(({ input }) => input);
    const dense = new Dense(space, tensors, ...inputs, ...this.heads.flatMap(({ skipped }) => skipped ?? []));
    const kept = Boolean(encoder.skip) && this.heads.some(({ skipped }) => !skipped);
    // A language model's rows are wide, and it mostly reads a token at a time.
    const tokens = heads.every(needsReads) ? Math.ceil(cache.tokens / 4) : cache.tokens;
    this.encoding = {
      encoder: new RecurrentEncoder(space, encoder, tensors),
      cached: new CachedRows(space, this.embedder, dense, kept, { ...cache, tokens }),
      directions: dense.offsets.slice(0, inputs.length),
      shares: dense.offsets.slice(inputs.length),
      embedding: kept ? dense.stride : undefined,
      size: encoder.directions * encoder.hidden * 4,
    };
  }

  async run(batch: Batch): Promise<Outputs> {
    const { space, embedder, encoding } = this;
    const count = batch.ids.length / embedder.spec.slots;
    encoding?.cached.growIfFull();
    return space.scoped(() => {
      const cached = encoding?.cached.apply(batch.ids, count);
      const states = encoding && cached ? this.encode(encoding, batch, count, cached) : embedder.apply(batch.ids);
      const outputs: Record<string, Float32Array> = {};
      let share = 0;
      for (const { name, steps, width, needsReads, skipped } of this.heads) {
        if (needsReads && !batch.reads) continue;
        let rows = states;
        for (const step of steps) rows = step(rows, batch);
        if (skipped && encoding && cached) {
          const from = cached.address + encoding.shares[share++];
          space.kernels.gatherRows(
            from,
            cached.stride,
            cached.places,
            count,
            width * 4,
            true,
            rows.address,
            rows.stride,
          );
        }
        outputs[name] = readRows(space, rows, width);
      }
      return outputs;
    });
  }

  private encode(
    { encoder, directions, embedding, size }: Encoding,
    batch: Batch,
    count: number,
    cached: Placed,
  ): Rows {
    const { space } = this;
    const { address, stride, places } = cached;
    const skipped = embedding === undefined ? 0 : this.embedder.spec.outputWidth * 4;
    const states = { address: space.allocate(count * (size + skipped)), stride: size + skipped, count };
    const forwardOnly = this.mayGoForwardOnly && Boolean(batch.reads?.every((read) => read % 2 === 0));
    const projected = directions.map((offset) => ({ address: address + offset, stride, places }));
    encoder.apply(batch, projected, states, forwardOnly);
    if (embedding !== undefined) {
      space.kernels.gatherRows(
        address + embedding,
        stride,
        places,
        count,
        skipped,
        false,
        states.address + size,
        states.stride,
      );
    }
    return states;
  }
}
