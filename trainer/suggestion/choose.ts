import { max } from "d3-array";
import type { Uncertainty } from "./uncertainty.ts";

/** What is left of the uncertainty about a subject each time that a text with it is chosen. */
const LEFT = 0.5;
/** What opening a text costs its labeller, in tokens. Without it, fragments of a word or two would win. */
const OVERHEAD = 12;
/** Each pass takes the texts whose gain is at least this share of the best. */
const NEARLY_BEST = 0.95;
/** Once no text gains more than this, one last pass takes the rest. That bounds the number of passes. */
const NEGLIGIBLE = 1e-9;

/** The uncertainties of a pool's texts, in a few flat arrays, since a pool can have millions. */
export class PoolUncertainty {
  private readonly ids = new Map<string, number>();
  /** Text `i` owns the entries of `subjects` and `uncertainties` from `bounds[i]` up to `bounds[i + 1]`. */
  private readonly bounds = [0];
  private readonly subjects: number[] = [];
  private readonly uncertainties: number[] = [];
  private readonly costs: number[] = [];

  get size(): number {
    return this.costs.length;
  }

  add({ subjects, tokens }: Uncertainty): void {
    for (const [subject, uncertainty] of subjects) {
      const id = this.ids.get(subject) ?? this.ids.size;
      this.ids.set(subject, id);
      this.subjects.push(id);
      this.uncertainties.push(uncertainty);
    }
    this.bounds.push(this.subjects.length);
    this.costs.push(tokens + OVERHEAD);
  }

  /**
   * The places of the `count` texts that together settle the most uncertainty for each token, the best first. A subject counts
   * for more if it is uncertain in many texts, and for less each time that it is chosen. So a text's gain only ever falls,
   * and passes with a falling threshold come close to the greedy choice in linear time.
   */
  choose(count: number): number[] {
    const { bounds, subjects, uncertainties, costs } = this;
    const totals = new Float64Array(this.ids.size);
    for (const [at, subject] of subjects.entries()) totals[subject] += uncertainties[at];
    const worth = totals.map((total) => 1 + Math.log1p(total));
    function gainOf(text: number): number {
      let gain = 0;
      for (let at = bounds[text]; at < bounds[text + 1]; at++) gain += uncertainties[at] * worth[subjects[at]];
      return gain / costs[text];
    }

    const gains = costs.map((_, text) => gainOf(text));
    const waiting = new Set(costs.keys());
    const chosen: number[] = [];
    while (chosen.length < count && waiting.size > 0) {
      const best = max(waiting, (text) => gains[text]) ?? 0;
      const threshold = best > NEGLIGIBLE ? NEARLY_BEST * best : 0;
      const likely = [...waiting].filter((text) => gains[text] >= threshold).sort((a, b) => gains[b] - gains[a]);
      for (const text of likely) {
        gains[text] = gainOf(text);
        if (gains[text] < threshold || chosen.length === count) continue;
        chosen.push(text);
        waiting.delete(text);
        for (let at = bounds[text]; at < bounds[text + 1]; at++) worth[subjects[at]] *= LEFT;
      }
    }
    return chosen;
  }
}
