import type { DirectionSpec, Encoder } from "../../encoder/recurrent.ts";
import type { Workspace } from "../../kernels/workspace.ts";
import type { Tensors } from "../../onnx/tensor.ts";
import { Dense, type Placed, type Rows } from "./dense.ts";

/** A cell's state lies between -1 and 1, but for the error of its tanh. */
export const STATE_BOUND = 1.01;

/** A batch's sequences in a workspace: [count, 2] each one's first token and its length, longest first. */
export interface Sequences {
  readonly address: number;
  readonly count: number;
}

/** One direction of one layer, after its input projection. */
export class Recurrent {
  private readonly recurrent: Dense;

  constructor(
    private readonly space: Workspace,
    tensors: Tensors,
    private readonly spec: DirectionSpec,
    private readonly encoder: Encoder,
  ) {
    this.recurrent = new Dense(space, tensors, spec.recurrent);
  }

  /** Writes the state after each token to `out`. `carry` is [hidden and cell state, sequences, hidden], read and then overwritten. */
  apply(input: Placed, sequences: Sequences, out: Rows, carry?: Float32Array): void {
    const { space, recurrent } = this;
    const { cell, hidden } = this.encoder;
    const states = carry ? space.copy(carry) : space.zeros(2 * sequences.count * hidden * 4);
    space.kernels.recur(
      cell === "lstm",
      hidden,
      STATE_BOUND,
      recurrent.matrix,
      recurrent.panels,
      this.spec.backwards,
      sequences.address,
      sequences.count,
      input.address,
      input.stride,
      input.places,
      states,
      carry !== undefined,
      out.address,
      out.stride,
      space.allocate(2 * recurrent.stride + recurrent.workSize),
    );
    carry?.set(space.floats.subarray(states / 4, states / 4 + carry.length));
  }
}
