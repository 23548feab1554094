import { bootstrap, type Interval, permutationTest, sumsOf, wilsonInterval } from "./resampling.ts";
import type { Sample } from "./sample.ts";

interface Named {
  /** Its path in the scores. */
  readonly key: string;
  readonly name: string;
}

/** A score with its 95% interval. */
export interface Headline extends Named, Interval {
  readonly value: number;
}

/** How a score differs from a baseline's. The interval is that of `change`. */
export interface Change extends Named, Interval {
  readonly before: number;
  readonly after: number;
  readonly change: number;
  /** How often two equally good models would differ by as much. */
  readonly p: number;
}

/** Scores that are better the lower they are. */
export const isCost = (key: string): boolean => /(^|\.)(perplexity|unknown|refused|visible|otherHidden)$/.test(key);

/** The scores of a sample's first model. */
export function headlinesOf({ measures, sides: [rows], width, unit }: Sample): Headline[] {
  const sums = sumsOf(rows, width);
  const resampled = bootstrap([rows], width, ([drawn]) => measures.map(({ of }) => of(drawn)));
  return measures.map(({ key, name, of, trials }, i) => {
    const value = of(sums);
    let interval = resampled[i];
    if (trials && unit === "text") interval = wilsonInterval(value, trials(sums));
    // If every text is right, or none is, so is every resample, however few the texts are.
    else if (interval.low === interval.high) interval = wilsonInterval(value, rows.length);
    // Resamples drop rare classes, which can move a macro F1's whole interval past it.
    return { key, name, value, low: Math.min(value, interval.low), high: Math.max(value, interval.high) };
  });
}

/** From a sample's second model to its first. */
export function changesOf({ measures, sides, width }: Sample): Change[] {
  const [ours, theirs] = sides.map((rows) => sumsOf(rows, width));
  const intervals = bootstrap(sides, width, ([a, b]) => measures.map(({ of }) => of(a) - of(b)));
  const statistics = measures.map(({ of }) => of);
  const pValues = permutationTest(sides, width, statistics);
  return measures.map(({ key, name, of }, i) => {
    const [before, after] = [of(theirs), of(ours)];
    return { key, name, before, after, change: after - before, ...intervals[i], p: pValues[i] };
  });
}
