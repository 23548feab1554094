import { gru, lstm } from "./cells";
import { biasesOf, int8Product } from "./int8-product";

/** Reads from each cache line of some sequences' inputs. Here the waits for memory overlap; step by step they would add up. */
function touchInputs(sequences: usize, count: usize, inputs: usize, stride: usize, places: usize, size: usize): void {
  for (let one = sequences; one < sequences + count * 8; one += 8) {
    for (let token = load<usize>(one), end = token + load<usize>(one, 4); token < end; token++) {
      const row = inputs + load<usize>(places + token * 4) * stride;
      for (let at = row; at < row + size; at += 128) {
        load<u8>(at);
        load<u8>(at, 64);
      }
    }
  }
}

/**
 * One direction of one layer over B sequences. Two at a time advance together and share each load of weights.
 * More would gain nothing in the product, and their gates would leave the nearest cache.
 *
 *   sequences   [B, 2] i32      each one's first token and its length, longest first
 *   inputs      rows of panels  the input's share of the gates, `stride` bytes apart
 *   places      [N] i32         each token's row of `inputs`; or 0, for the token's own number
 *   states      [2, B, H]       the states and the memories: zeros, unless `carried`. They end as the sequences do.
 *   out         [N, ...]        receives the state after each token
 *   work        two rows of panels, then the product's scratch space
 */
export function recur(
  isLstm: bool,
  hidden: usize,
  bound: f32,
  matrix: usize,
  panels: usize,
  backwards: bool,
  sequences: usize,
  count: usize,
  inputs: usize,
  stride: usize,
  places: usize,
  states: usize,
  carried: bool,
  out: usize,
  outStride: usize,
  work: usize,
): void {
  const size = hidden * 4;
  const gateSize = panels * 128;
  for (let first: usize = 0; first < count; first += 2) {
    const pair = sequences + first * 8;
    const together = first + 1 < count ? load<usize>(pair, 12) : 0;
    if (places) touchInputs(pair, first + 1 < count ? 2 : 1, inputs, stride, places, gateSize);
    for (let step: usize = 0; step < load<usize>(pair, 4); step++) {
      const running: usize = step < together ? 2 : 1;
      // A state of zeros adds nothing to the biases.
      const fresh = step === 0 && !carried;
      if (!fresh)
        int8Product(
          states + first * size,
          size,
          running,
          bound,
          matrix,
          hidden,
          panels,
          work,
          gateSize,
          0,
          work + 2 * gateSize,
        );
      for (let b: usize = 0; b < running; b++) {
        const token = load<usize>(pair + b * 8) + (backwards ? load<usize>(pair + b * 8, 4) - 1 - step : step);
        const input = inputs + (places ? load<usize>(places + token * 4) : token) * stride;
        const gates = work + b * gateSize;
        const state = states + (first + b) * size;
        const kept = state + count * size;
        if (fresh) memory.copy(gates, biasesOf(matrix, hidden, panels), gateSize);
        if (isLstm) lstm(size, input, gates, state, kept, kept, out + token * outStride);
        else gru(size, input, gates, state, kept, out + token * outStride);
      }
    }
  }
}
