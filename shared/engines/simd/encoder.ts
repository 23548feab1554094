import type { EncoderSpec } from "../../encoder/recurrent.ts";
import { longestFirst } from "../../kernels/schedule.ts";
import type { Workspace } from "../../kernels/workspace.ts";
import type { Batch } from "../../network/batch.ts";
import type { Tensors } from "../../onnx/tensor.ts";
import { Dense, type Placed, type Rows } from "./dense.ts";
import { Recurrent, type Sequences } from "./recurrent.ts";

export class RecurrentEncoder {
  /** By layer, and then by direction. The first layer's input projections are the caller's. */
  private readonly stack: { readonly cells: Recurrent; readonly input: Dense | undefined }[][];

  constructor(
    private readonly space: Workspace,
    private readonly spec: EncoderSpec,
    tensors: Tensors,
  ) {
    this.stack = spec.stack.map((directions, layer) =>
      directions.map((direction) => ({
        cells: new Recurrent(space, tensors, direction, spec),
        input: layer > 0 ? new Dense(space, tensors, direction.input) : undefined,
      })),
    );
  }

  /**
   * Writes each token's state to the start of its row of `out`, from the first layer's input projections. With `forwardOnly`, the
   * backward half of it is left unwritten.
   */
  apply({ lengths, carry }: Batch, projected: readonly Placed[], out: Rows, forwardOnly: boolean): void {
    const { space, stack } = this;
    const { directions, layers, hidden, independent } = this.spec;
    const { stride, count } = out;
    const sequences = this.sequencesOf(lengths);
    for (let layer = 0, below = 0; layer < layers; layer++) {
      const address = layer === layers - 1 ? out.address : space.allocate(count * stride);
      const own = carry?.subarray((layer * carry.length) / layers, ((layer + 1) * carry.length) / layers);
      for (let d = 0; d < (forwardOnly ? 1 : directions); d++) {
        const { cells, input } = stack[layer][d];
        const half = d * hidden * 4;
        const from = { address: independent ? below + half : below, stride, count };
        space.scoped(() => {
          const rows = input ? { ...input.apply(from), places: 0 } : projected[d];
          cells.apply(rows, sequences, { address: address + half, stride, count }, d === 0 ? own : undefined);
        });
      }
      below = address;
    }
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
}
