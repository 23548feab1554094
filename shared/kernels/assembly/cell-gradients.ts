// One time step of `cells.ts`, backwards. Besides what the forward step read and wrote:
//
//   dOut             [N, H]     the gradient of the layer's output, by token
//   dState, dMemory  [B, H]     what later steps pass back; left holding the part that skips the recurrent product
//   dInputs          [N, G H]   receives the gradient of the input's share of the gates, by token
//   dGates           [B, G H]   receives the gradient of the state's share

import { tanh } from "./activations";

/** A gradient passed back through a sigmoid whose output was `value`. */
function throughSigmoid(gradient: v128, value: v128): v128 {
  return f32x4.mul(f32x4.mul(gradient, value), f32x4.sub(f32x4.splat(1), value));
}

function throughTanh(gradient: v128, value: v128): v128 {
  return f32x4.sub(gradient, f32x4.mul(gradient, f32x4.mul(value, value)));
}

export function lstmGradient(
  count: i32,
  hidden: i32,
  rows: usize,
  gates: usize,
  _lastState: usize,
  lastMemory: usize,
  newMemory: usize,
  dOut: usize,
  dState: usize,
  dMemory: usize,
  dInputs: usize,
  dGates: usize,
): void {
  const size = <usize>hidden * 4;
  for (let b: usize = 0; b < <usize>count; b++) {
    const row = <usize>load<i32>(rows + b * 4);
    // The first gate's place holds the squashed memory until its gradient is known.
    tanh(newMemory + b * size, dGates + b * 4 * size, size);
    for (let at: usize = 0; at < size; at += 16) {
      const own = b * size + at;
      const gate = b * 4 * size + at;
      const input = v128.load(gates + gate);
      const output = v128.load(gates + gate + size);
      const forget = v128.load(gates + gate + 2 * size);
      const candidate = v128.load(gates + gate + 3 * size);
      const squashed = v128.load(dGates + gate);
      const dValue = f32x4.add(v128.load(dOut + row * size + at), v128.load(dState + own));
      const dCell = f32x4.add(
        v128.load(dMemory + own),
        inline.always(throughTanh(f32x4.mul(dValue, output), squashed)),
      );
      v128.store(dGates + gate, inline.always(throughSigmoid(f32x4.mul(dCell, candidate), input)));
      v128.store(dGates + gate + size, inline.always(throughSigmoid(f32x4.mul(dValue, squashed), output)));
      v128.store(
        dGates + gate + 2 * size,
        inline.always(throughSigmoid(f32x4.mul(dCell, v128.load(lastMemory + own)), forget)),
      );
      v128.store(dGates + gate + 3 * size, inline.always(throughTanh(f32x4.mul(dCell, input), candidate)));
      v128.store(dMemory + own, f32x4.mul(dCell, forget));
      v128.store(dState + own, f32x4.splat(0));
    }
    memory.copy(dInputs + row * 4 * size, dGates + b * 4 * size, 4 * size);
  }
}

export function gruGradient(
  count: i32,
  hidden: i32,
  rows: usize,
  gates: usize,
  lastState: usize,
  _lastMemory: usize,
  newMemory: usize,
  dOut: usize,
  dState: usize,
  _dMemory: usize,
  dInputs: usize,
  dGates: usize,
): void {
  const size = <usize>hidden * 4;
  for (let b: usize = 0; b < <usize>count; b++) {
    const row = <usize>load<i32>(rows + b * 4);
    for (let at: usize = 0; at < size; at += 16) {
      const own = b * size + at;
      const gate = b * 3 * size + at;
      const update = v128.load(gates + gate);
      const reset = v128.load(gates + gate + size);
      const candidate = v128.load(newMemory + own);
      const dValue = f32x4.add(v128.load(dOut + row * size + at), v128.load(dState + own));
      const dKept = f32x4.mul(dValue, update);
      const dCandidate = inline.always(throughTanh(f32x4.sub(dValue, dKept), candidate));
      const dUpdate = inline.always(
        throughSigmoid(f32x4.mul(dValue, f32x4.sub(v128.load(lastState + own), candidate)), update),
      );
      const dReset = inline.always(throughSigmoid(f32x4.mul(dCandidate, v128.load(gates + gate + 2 * size)), reset));
      const dInput = dInputs + row * 3 * size + at;
      v128.store(dInput, dUpdate);
      v128.store(dInput + size, dReset);
      v128.store(dInput + 2 * size, dCandidate);
      v128.store(dGates + gate, dUpdate);
      v128.store(dGates + gate + size, dReset);
      v128.store(dGates + gate + 2 * size, f32x4.mul(dCandidate, reset));
      v128.store(dState + own, dKept);
    }
  }
}
