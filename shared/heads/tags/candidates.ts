import type { ScoredSpan } from "../../text/schemes.ts";
import type { TagSet } from "./tag-set.ts";

/** A span less likely than this is no candidate. */
const FLOOR = 0.01;

/** The probability that tokens [start, end) have the tags that the path gives them. */
export type Likelihood = (start: number, end: number) => number;

/**
 * Every span of a window that is an entity with a probability of `FLOOR` or more, in order of their starts. They may overlap.
 * It tries each in `path`, which has a tag for every token, since a window can have tens of thousands to try.
 */
export function candidatesOf(path: Int32Array, tags: TagSet, likelihood: Likelihood): ScoredSpan[] {
  const spans: ScoredSpan[] = [];

  function endingIn(tag: number, start: number, end: number): number {
    path[end - 1] = tag;
    return likelihood(start, end);
  }

  function offer(last: number, start: number, end: number, label: string): void {
    const score = endingIn(last, start, end);
    if (score >= FLOOR) spans.push({ start, end, label, score });
  }

  for (let start = 0; start < path.length; start++) {
    if (endingIn(tags.outside, start, start + 1) > 1 - FLOOR) continue;
    for (const label of tags.labels) {
      offer(tags.idOf("S", label), start, start + 1, label);
      const [inside, last] = [tags.idOf("I", label), tags.idOf("E", label)];
      let open = tags.idOf("B", label);
      for (let end = start + 1; end < path.length && endingIn(open, start, end) >= FLOOR; end++) {
        offer(last, start, end + 1, label);
        open = inside;
      }
    }
  }
  return spans;
}
