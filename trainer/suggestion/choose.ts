import { max, sum } from "d3-array";
import type { Doubts } from "./doubts.ts";

/** What is left of the doubt about a subject each time that a text with it is chosen. */
const LEFT = 0.5;
/** What opening a text costs its labeller, in tokens. Without it, fragments of a word or two would win. */
const OVERHEAD = 12;
/** Each pass takes the texts whose gain is at least this share of the best. */
const NEARLY_BEST = 0.95;
/** Once no text gains more than this, one last pass takes the rest. That bounds the number of passes. */
const NEGLIGIBLE = 1e-9;

/**
 * The places of the `count` texts that together settle the most doubt for each token, the best first. A subject counts
 * for more if it is in doubt in many texts, and for less each time that it is chosen. So a text's gain only ever falls,
 * and passes with a falling threshold come close to the greedy choice in linear time.
 */
export function choose(texts: readonly Doubts[], count: number): number[] {
  const worth = new Map<string, number>();
  for (const { subjects } of texts) {
    for (const [subject, doubt] of subjects) worth.set(subject, (worth.get(subject) ?? 0) + doubt);
  }
  for (const [subject, total] of worth) worth.set(subject, 1 + Math.log1p(total));
  const gainOf = ({ subjects, tokens }: Doubts): number =>
    sum(subjects, ([subject, doubt]) => doubt * (worth.get(subject) ?? 0)) / (tokens + OVERHEAD);

  const gains = texts.map(gainOf);
  const waiting = new Set(texts.keys());
  const chosen: number[] = [];
  while (chosen.length < count && waiting.size > 0) {
    const best = max(waiting, (text) => gains[text]) ?? 0;
    const threshold = best > NEGLIGIBLE ? NEARLY_BEST * best : 0;
    const likely = [...waiting].filter((text) => gains[text] >= threshold).sort((a, b) => gains[b] - gains[a]);
    for (const text of likely) {
      gains[text] = gainOf(texts[text]);
      if (gains[text] < threshold || chosen.length === count) continue;
      chosen.push(text);
      waiting.delete(text);
      for (const subject of texts[text].subjects.keys()) worth.set(subject, LEFT * (worth.get(subject) ?? 0));
    }
  }
  return chosen;
}
