import { forwardBackward } from "./crf";
import { labelsOf, transitionAt } from "./crf-table";
import { softmax } from "./softmax";

function addTo(at: usize, amount: f64): void {
  store<f32>(at, load<f32>(at) + <f32>amount);
}

/**
 * The negative log-likelihood of one sentence's tags, `gold` [T] i32. Writes its gradient to `dScores` [T, W - 1] and adds
 * to `dTransitions` [W, W]: in both, what the model expects less what the gold path has.
 */
export function crfLoss(
  table: usize,
  scores: usize,
  gold: usize,
  length: usize,
  work: usize,
  dScores: usize,
  dTransitions: usize,
): f64 {
  const tags: usize = 4 * labelsOf(table) + 1;
  const size: usize = (tags + 1) * 8;
  let loss = forwardBackward(table, scores, length, work, -1, dTransitions);
  for (let t: usize = 0, before = tags; t <= length; t++) {
    const tag = t < length ? load<usize>(gold + t * 4) : tags;
    loss -= load<f32>(transitionAt(table, before, tag));
    addTo(dTransitions + (before * (tags + 1) + tag) * 4, -1);
    if (t === length) break;
    const forward = work + (t + 1) * size;
    const backward = forward + (length + 2) * size;
    for (let k: usize = 0; k < tags; k++) {
      store<f32>(dScores + (t * tags + k) * 4, <f32>(load<f64>(forward + k * 8) * load<f64>(backward + k * 8)));
    }
    loss -= load<f32>(scores + (t * tags + tag) * 4);
    addTo(dScores + (t * tags + tag) * 4, -1);
    before = tag;
  }
  return loss;
}

/** The summed cross-entropy of scores [rows, width] against `gold` [rows] i32. Writes its gradient to `dScores`. */
export function crossEntropy(scores: usize, gold: usize, rows: i32, width: i32, dScores: usize): f64 {
  let loss: f64 = 0;
  for (let r = 0; r < rows; r++) {
    const row = <usize>r * width * 4;
    const right = row + load<i32>(gold + r * 4) * 4;
    loss += softmax(scores + row, width, dScores + row) - load<f32>(scores + right);
    addTo(dScores + right, -1);
  }
  return loss;
}
