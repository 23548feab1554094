// One time step of one sequence, for serving and for training. `size` is the bytes of a state, a multiple of 16.
//
//   input   [G H]   the input's share of the G gates
//   gates   [G H]   the state's share; overwritten with what the gradient needs
//   state   [H]     the last state, overwritten with the new one, which `out` receives too
//   lastMemory, memory   [H]; serving passes the same address for both

import { sigmoidOfSum, tanh, tanhOfSum } from "./activations";
import { mulAdd } from "./vector";

export function lstm(
  size: usize,
  input: usize,
  gates: usize,
  state: usize,
  lastMemory: usize,
  memory: usize,
  out: usize,
): void {
  const candidate = gates + 3 * size;
  sigmoidOfSum(gates, input, 3 * size);
  tanhOfSum(candidate, input + 3 * size, size);
  for (let at: usize = 0; at < size; at += 16) {
    const kept = f32x4.mul(v128.load(gates + 2 * size + at), v128.load(lastMemory + at));
    v128.store(memory + at, mulAdd(v128.load(gates + at), v128.load(candidate + at), kept));
  }
  tanh(memory, state, size);
  for (let at: usize = 0; at < size; at += 16) {
    const value = f32x4.mul(v128.load(gates + size + at), v128.load(state + at));
    v128.store(state + at, value);
    v128.store(out + at, value);
  }
}

/** The GRU that resets after the product, as cuDNN does. It has no memory, so `memory` receives the candidate. */
export function gru(size: usize, input: usize, gates: usize, state: usize, memory: usize, out: usize): void {
  sigmoidOfSum(gates, input, 2 * size);
  for (let at: usize = 0; at < size; at += 16) {
    v128.store(memory + at, f32x4.mul(v128.load(gates + size + at), v128.load(gates + 2 * size + at)));
  }
  tanhOfSum(memory, input + 2 * size, size);
  for (let at: usize = 0; at < size; at += 16) {
    const candidate = v128.load(memory + at);
    const value = mulAdd(v128.load(gates + at), f32x4.sub(v128.load(state + at), candidate), candidate);
    v128.store(state + at, value);
    v128.store(out + at, value);
  }
}

/**
 * The trainer's time step, for `count` sequences. `rows` [count] i32 is the token that each is at: its row of `inputs`
 * and of `out`. The other arrays have a row for each sequence.
 */
export function cellStep(
  isLstm: bool,
  count: usize,
  hidden: usize,
  rows: usize,
  inputs: usize,
  gates: usize,
  states: usize,
  lastMemories: usize,
  memories: usize,
  out: usize,
): void {
  const size = hidden * 4;
  const gateSize = size * (isLstm ? 4 : 3);
  for (let b: usize = 0, own: usize = 0; b < count; b++, own += size) {
    const row = load<usize>(rows + b * 4);
    const input = inputs + row * gateSize;
    const gate = gates + b * gateSize;
    if (isLstm) lstm(size, input, gate, states + own, lastMemories + own, memories + own, out + row * size);
    else gru(size, input, gate, states + own, memories + own, out + row * size);
  }
}
