// Intervals and a paired test for any score that is computed from sums over independent units, such as texts.

import { quantile } from "d3-array";
import { Random } from "../../../shared/random.ts";

/** What one unit adds to the sums: a column, an amount, another column, and so on. */
export type Row = readonly number[];
export type Statistic = (sums: Float64Array) => number;

/** A 95% confidence interval. */
export interface Interval {
  readonly low: number;
  readonly high: number;
}

/** The 97.5th percentile of the normal distribution. */
const Z = 1.959963984540054;
/** Scores that differ by less than this differ only by rounding. */
const TIE = 1e-12;

/** Large data gets fewer rounds. Its intervals are narrow, so their ends move little from round to round. */
const roundsFor = (units: number): number => Math.max(1000, Math.min(5000, Math.floor(5e6 / units)));

function add(sums: Float64Array, row: Row, times: number): void {
  for (let at = 0; at < row.length; at += 2) sums[row[at]] += times * row[at + 1];
}

export function sumsOf(rows: readonly Row[], width: number): Float64Array {
  const sums = new Float64Array(width);
  for (const row of rows) add(sums, row, 1);
  return sums;
}

/** Wilson's interval for a share of `count` independent trials. It holds near 0 and 1, where the bootstrap does not. */
export function wilsonInterval(share: number, count: number): Interval {
  if (count === 0) return { low: 0, high: 1 };
  const centre = share * count + Z ** 2 / 2;
  const reach = Z * Math.sqrt(count * share * (1 - share) + Z ** 2 / 4);
  const [low, high] = [centre - reach, centre + reach].map((end) => end / (count + Z ** 2));
  return { low: share === 0 ? 0 : low, high: share === 1 ? 1 : high };
}

/**
 * The percentile bootstrap. Each of `sides` has a row for each unit, and all are given the same draws. `valuesOf` gets
 * the sums of each side, and there is an interval for each value that it returns.
 */
export function bootstrap(
  sides: readonly (readonly Row[])[],
  width: number,
  valuesOf: (sums: Float64Array[]) => number[],
): Interval[] {
  const units = sides[0].length;
  const random = new Random("bootstrap");
  const times = new Uint32Array(units);
  const rounds = Array.from({ length: roundsFor(units) }, () => {
    times.fill(0);
    for (let draw = 0; draw < units; draw++) times[random.below(units)]++;
    return valuesOf(
      sides.map((rows) => {
        const sums = new Float64Array(width);
        for (let unit = 0; unit < units; unit++) if (times[unit] > 0) add(sums, rows[unit], times[unit]);
        return sums;
      }),
    );
  });
  return rounds[0].map((_, i) => {
    const [low = 0, high = 0] = [0.025, 0.975].map((share) => quantile(rounds, share, (values) => values[i]));
    return { low, high };
  });
}

/**
 * The two-sided p-value of each statistic's difference, by the paired permutation test: how often is it as large when
 * each unit's two rows are swapped at random? If few units differ, every way of swapping them is tried.
 */
export function permutationTest(
  [first, second]: readonly (readonly Row[])[],
  width: number,
  statistics: readonly Statistic[],
): number[] {
  const differing = [...first.keys()].filter((unit) => String(first[unit]) !== String(second[unit]));
  const observed = [sumsOf(first, width), sumsOf(second, width)];
  const gapsOf = ([a, b]: Float64Array[]): number[] => statistics.map((of) => Math.abs(of(a) - of(b)));
  const gaps = gapsOf(observed);
  const exact = 2 ** differing.length <= roundsFor(differing.length);
  const rounds = exact ? 2 ** differing.length : roundsFor(differing.length);
  const random = new Random("permutation");
  const asLarge = statistics.map(() => 0);
  for (let round = 0; round < rounds; round++) {
    const moved = new Float64Array(width);
    for (const [bit, unit] of differing.entries()) {
      if (exact ? (round >> bit) & 1 : random.float() < 0.5) continue;
      add(moved, second[unit], 1);
      add(moved, first[unit], -1);
    }
    const swapped = [1, -1].map((sign, side) => observed[side].map((sum, column) => sum + sign * moved[column]));
    for (const [i, gap] of gapsOf(swapped).entries()) if (gap >= gaps[i] - TIE) asLarge[i]++;
  }
  // The observed order is one of those that chance could have given, so a sampled p-value is never 0.
  return asLarge.map((count) => (exact ? count / rounds : (count + 1) / (rounds + 1)));
}
