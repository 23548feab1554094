import type { Encoder } from "../../file/manifest.ts";
import type { Tensors } from "../../file/tensor.ts";
import type { Kernels } from "../../kernels/build/serving.js";
import type { Schedule } from "../../kernels/schedule.ts";
import type { Workspace } from "../../kernels/workspace.ts";
import { Dense, type Rows } from "./dense.ts";

/** One direction of one layer. */
export class Recurrent {
  private readonly input: Dense;
  private readonly recurrent: Dense;
  private readonly hidden: number;
  private readonly step: Kernels["lstmStep"];

  constructor(
    private readonly space: Workspace,
    tensors: Tensors,
    name: string,
    { cell, hidden }: Encoder,
  ) {
    this.input = new Dense(space, tensors, `${name}.input`);
    this.recurrent = new Dense(space, tensors, `${name}.recurrent`);
    this.hidden = hidden;
    this.step = space.kernels[`${cell}Step`];
  }

  /**
   * Writes the state after each token to `out`. All sequences advance together, so they share each load of weights.
   * `carry` is [state and memory, sequences, hidden], to start from and to end in.
   */
  apply(input: Rows, { order, counts, rows }: Schedule, out: Rows, carry?: Float32Array): void {
    const { space, hidden, recurrent, step } = this;
    space.scoped(() => {
      const inputs = this.input.apply(input, rows.length).address;
      const size = order.length * hidden * 4;
      const h = carry ? space.copy(carry) : space.zeros(2 * size);
      const memory = h + size;
      const state = { address: h, stride: hidden * 4 };
      const gates = recurrent.allocate(order.length);
      let at = space.copy(rows);
      for (const count of counts) {
        recurrent.apply(state, count, gates);
        step(count, hidden, at, inputs, gates.address, gates.stride, h, memory, h, memory, out.address, out.stride);
        at += count * 4;
      }
      carry?.set(space.floats.subarray(h / 4, h / 4 + carry.length));
    });
  }
}
