import { directionsMeet, layerName, type Manifest } from "../../file/manifest.ts";
import { graphFingerprint, type ModelFile } from "../../file/model-file.ts";
import { longestFirst } from "../../kernels/schedule.ts";
import { Workspace } from "../../kernels/workspace.ts";
import type { Batch, Engine, Network } from "../engine.ts";
import { Dense, type Rows } from "./dense.ts";
import { Recurrent, type Sequences } from "./recurrent.ts";
import { TokenInputs } from "./token-inputs.ts";

class SimdNetwork implements Network {
  readonly engine = simd.name;
  private readonly space = new Workspace();
  private readonly manifest: Manifest;
  private readonly inputs: TokenInputs;
  /** By layer, then direction. */
  private readonly layers: Recurrent[][];
  private readonly projection: Dense | undefined;
  private readonly head: Dense;
  /** The bytes of one direction's state. */
  private readonly stateSize: number;

  constructor({ manifest, tensors }: ModelFile) {
    const { encoder, head } = manifest;
    this.manifest = manifest;
    this.layers = Array.from({ length: encoder.layers }, (_, layer) =>
      Array.from(
        { length: encoder.directions },
        (_, direction) => new Recurrent(this.space, tensors, layerName(layer, direction), encoder, direction === 1),
      ),
    );
    this.projection = head.task === "lm" ? new Dense(this.space, tensors, "projection") : undefined;
    this.head = new Dense(this.space, tensors, "head");
    this.inputs = new TokenInputs(this.space, tensors, this.layers[0]);
    this.stateSize = encoder.hidden * 4;
  }

  async run(batch: Batch): Promise<Float32Array> {
    const { head, projection } = this;
    const { lengths, words, reads } = batch;
    const score = (rows: Rows, count: number): Float32Array => head.read(head.apply(rows, count), count);
    return this.space.scoped(() => {
      const states = this.encode(batch);
      if (projection && reads) return score(projection.apply(this.select(states, reads), reads.length), reads.length);
      if (this.manifest.head.task === "classify") return score(this.pool(states, lengths), lengths.length);
      return score(states, words.length);
    });
  }

  /** [tokens, directions * hidden] */
  private encode(batch: Batch): Rows {
    const { space, stateSize } = this;
    const { lengths, words, reads, carry } = batch;
    const { directions, layers } = this.manifest.encoder;
    // Generation reads only the forward stack.
    const needed = reads?.every((read) => read % directions === 0) ? 1 : directions;
    const sequences = this.sequencesOf(lengths);
    const stride = directions * stateSize;
    const first = this.inputs.apply(batch);
    let below = 0;
    for (let layer = 0; layer < layers; layer++) {
      const address = space.allocate(words.length * stride);
      const own = carry?.subarray((layer * carry.length) / layers, ((layer + 1) * carry.length) / layers);
      for (let d = 0; d < needed; d++) {
        const direction = this.layers[layer][d];
        const from = directionsMeet(this.manifest.head) ? below : below + d * stateSize;
        space.scoped(() => {
          const input = layer === 0 ? first[d] : direction.project({ address: from, stride }, words.length);
          direction.apply(input, sequences, { address: address + d * stateSize, stride }, d === 0 ? own : undefined);
        });
      }
      below = address;
    }
    return { address: below, stride };
  }

  private sequencesOf(lengths: Int32Array): Sequences {
    const { order, firsts } = longestFirst(lengths);
    const address = this.space.allocate(order.length * 8);
    for (let i = 0, at = address / 4; i < order.length; i++) {
      this.space.ints[at++] = firsts[order[i]];
      this.space.ints[at++] = lengths[order[i]];
    }
    return { address, count: order.length };
  }

  private select({ address }: Rows, reads: Int32Array): Rows {
    const { space, stateSize } = this;
    const out = space.allocate(reads.length * stateSize);
    for (let i = 0; i < reads.length; i++) {
      space.bytes.copyWithin(out + i * stateSize, address + reads[i] * stateSize, address + (reads[i] + 1) * stateSize);
    }
    return { address: out, stride: stateSize };
  }

  private pool({ address, stride }: Rows, lengths: Int32Array): Rows {
    const out = this.space.allocate(lengths.length * stride);
    const unused = this.space.allocate(stride);
    for (let i = 0, from = address; i < lengths.length; from += lengths[i++] * stride) {
      this.space.kernels.maxRows(from, lengths[i], stride / 4, 0, out + i * stride, unused);
    }
    return { address: out, stride };
  }
}

/** Fused int8 kernels in wasm SIMD. They read the file's weights, not its graph, so they take only an unedited one. */
export const simd: Engine = {
  name: "simd",
  covers: ({ manifest, nodes }) => !manifest.encoder.transformer && graphFingerprint(nodes) === manifest.graph,
  open: async (file) => new SimdNetwork(file),
};
