import { layerName } from "../../file/manifest.ts";
import { graphFingerprint, type ModelFile } from "../../file/model-file.ts";
import { schedule } from "../../kernels/schedule.ts";
import { Workspace } from "../../kernels/workspace.ts";
import type { Batch, Engine, Network } from "../engine.ts";
import { Dense, type Rows } from "./dense.ts";
import { Embedding } from "./embedding.ts";
import { Recurrent } from "./recurrent.ts";

class SimdNetwork implements Network {
  readonly engine = simd.name;
  private readonly space = new Workspace();
  private readonly embedding: Embedding;
  /** By layer, then direction. */
  private readonly layers: Recurrent[][];
  private readonly head: Dense;
  private readonly stateSize: number;

  constructor({ manifest: { encoder }, tensors }: ModelFile) {
    this.embedding = new Embedding(this.space, tensors);
    this.layers = Array.from({ length: encoder.layers }, (_, layer) =>
      Array.from(
        { length: encoder.directions },
        (_, direction) => new Recurrent(this.space, tensors, layerName(layer, direction), encoder),
      ),
    );
    this.head = new Dense(this.space, tensors, "head");
    this.stateSize = encoder.hidden * 4;
  }

  async run(batch: Batch): Promise<Float32Array> {
    const tokens = batch.words.length;
    return this.space.scoped(() => this.head.read(this.head.apply(this.encode(batch), tokens), tokens));
  }

  private encode(batch: Batch): Rows {
    const { space, stateSize } = this;
    const schedules = this.layers[0].map((_, direction) => schedule(batch.lengths, direction === 1));
    const stride = schedules.length * stateSize;
    let rows = this.embedding.apply(batch);
    for (const directions of this.layers) {
      const address = space.allocate(batch.words.length * stride);
      for (let d = 0; d < directions.length; d++) {
        directions[d].apply(rows, schedules[d], { address: address + d * stateSize, stride });
      }
      rows = { address, stride };
    }
    return rows;
  }
}

/** Fused int8 kernels in wasm SIMD. They read the file's weights, not its graph, so they take only an unedited one. */
export const simd: Engine = {
  name: "simd",
  covers: ({ manifest, nodes }) => graphFingerprint(nodes) === manifest.graph,
  open: async (file) => new SimdNetwork(file),
};
