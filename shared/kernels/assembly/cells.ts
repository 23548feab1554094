// One time step of B sequences, for serving and for training. H is the state's width, a multiple of 4; G is the gates.
//
//   rows       [B] i32    the token that each sequence is at
//   inputs     [N, G H]   the input's share of the gates, by token
//   gates      [B, G H]   the state's share; overwritten with what the gradient needs
//   gateStride            the bytes from one row to the next, in both
//   lastState, lastMemory, state, memory   [B, H]; serving passes the same addresses for both steps
//   out        [N, ...]   receives the new state, by token

import { sigmoidOfSum, tanh, tanhOfSum } from "./activations";
import { mulAdd } from "./vector";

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
    tanhOfSum(candidate, input + 3 * size, size);
    for (let at: usize = 0; at < size; at += 16) {
      const kept = f32x4.mul(v128.load(gate + 2 * size + at), v128.load(lastMemory + own + at));
      v128.store(memory + own + at, mulAdd(v128.load(gate + at), v128.load(candidate + at), kept));
    }
    tanh(memory + own, state + own, size);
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
      v128.store(memory + own + at, f32x4.mul(v128.load(gate + size + at), v128.load(gate + 2 * size + at)));
    }
    tanhOfSum(memory + own, input + 2 * size, size);
    for (let at: usize = 0; at < size; at += 16) {
      const candidate = v128.load(memory + own + at);
      const value = mulAdd(v128.load(gate + at), f32x4.sub(v128.load(lastState + own + at), candidate), candidate);
      v128.store(state + own + at, value);
      v128.store(out + row * outStride + at, value);
    }
  }
}
