// One time step of B sequences, for serving and for training. H is the state's width, a multiple of 4; G is the gates.
//
//   rows       [B] i32    the token that each sequence is at
//   inputs     [N, G H]   the input's share of the gates, by token
//   gates      [B, G H]   the state's share; overwritten with what the gradient needs
//   gateStride            the bytes from one row to the next, in both
//   lastState, lastMemory, state, memory   [B, H]; serving passes the same addresses for both steps
//   out        [N, ...]   receives the new state, by token

import { sigmoid, tanh } from "./activations";
import { mulAdd } from "./vector";

// Each activation has a loop of its own: its constants then fit in registers, and the iterations overlap.
function sigmoidOfSum(gates: usize, inputs: usize, size: usize): void {
  for (let at: usize = 0; at < size; at += 16) {
    v128.store(gates + at, inline.always(sigmoid(f32x4.add(v128.load(gates + at), v128.load(inputs + at)))));
  }
}

function tanhInPlace(values: usize, size: usize): void {
  for (let at = values; at < values + size; at += 16) v128.store(at, inline.always(tanh(v128.load(at))));
}

export function lstmStep(
  count: i32,
  hidden: i32,
  rows: usize,
  inputs: usize,
  gates: usize,
  gateStride: usize,
  _lastState: usize,
  lastMemory: usize,
  state: usize,
  memory: usize,
  out: usize,
  outStride: usize,
): void {
  const size = <usize>hidden * 4;
  for (let b: usize = 0; b < <usize>count; b++) {
    const row = <usize>load<i32>(rows + b * 4);
    const input = inputs + row * gateStride;
    const gate = gates + b * gateStride;
    const candidate = gate + 3 * size;
    const own = b * size;
    sigmoidOfSum(gate, input, 3 * size);
    for (let at: usize = 0; at < size; at += 16) {
      v128.store(candidate + at, f32x4.add(v128.load(candidate + at), v128.load(input + 3 * size + at)));
    }
    tanhInPlace(candidate, size);
    for (let at: usize = 0; at < size; at += 16) {
      const kept = f32x4.mul(v128.load(gate + 2 * size + at), v128.load(lastMemory + own + at));
      const cell = mulAdd(v128.load(gate + at), v128.load(candidate + at), kept);
      v128.store(memory + own + at, cell);
      v128.store(state + own + at, cell);
    }
    tanhInPlace(state + own, size);
    for (let at: usize = 0; at < size; at += 16) {
      const value = f32x4.mul(v128.load(gate + size + at), v128.load(state + own + at));
      v128.store(state + own + at, value);
      v128.store(out + row * outStride + at, value);
    }
  }
}

/** The GRU that resets after the product, as cuDNN does. It has no memory, so `memory` receives the candidate. */
export function gruStep(
  count: i32,
  hidden: i32,
  rows: usize,
  inputs: usize,
  gates: usize,
  gateStride: usize,
  lastState: usize,
  _lastMemory: usize,
  state: usize,
  memory: usize,
  out: usize,
  outStride: usize,
): void {
  const size = <usize>hidden * 4;
  for (let b: usize = 0; b < <usize>count; b++) {
    const row = <usize>load<i32>(rows + b * 4);
    const input = inputs + row * gateStride;
    const gate = gates + b * gateStride;
    const own = b * size;
    sigmoidOfSum(gate, input, 2 * size);
    for (let at: usize = 0; at < size; at += 16) {
      const reset = v128.load(gate + size + at);
      v128.store(memory + own + at, mulAdd(reset, v128.load(gate + 2 * size + at), v128.load(input + 2 * size + at)));
    }
    tanhInPlace(memory + own, size);
    for (let at: usize = 0; at < size; at += 16) {
      const candidate = v128.load(memory + own + at);
      const value = mulAdd(v128.load(gate + at), f32x4.sub(v128.load(lastState + own + at), candidate), candidate);
      v128.store(state + own + at, value);
      v128.store(out + row * outStride + at, value);
    }
  }
}
