import { greatest, median, sum } from "d3-array";
import { options } from "./setup.ts";

export const ROUNDS = options.quick ? 3 : 9;

/** Does one round of work, and gives the milliseconds that it took. */
export type Side = (round: number) => number | Promise<number>;

/** Each side's times. They take turns, in an order that flips each round, so that background load affects all alike. */
export async function race(sides: readonly Side[], rounds = ROUNDS): Promise<number[][]> {
  const times = sides.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    const order = [...sides.keys()];
    for (const side of round % 2 ? order.reverse() : order) times[side].push(await sides[side](round));
  }
  return times;
}

export const perSecond = (count: number, times: readonly number[]): number => (1000 * count) / sum(times);

export interface Rates {
  readonly ours: number;
  readonly theirs: number;
  /** The peer's fastest form, and the rate of each. */
  readonly form: string;
  readonly forms: readonly (readonly [string, number])[];
}

/** Races Spanlet against each form of a peer, and keeps the fastest. The counts are of the work in all rounds. */
export async function raceForms(
  own: Side,
  peer: Readonly<Record<string, Side>>,
  ourCount: number,
  theirCount = ourCount,
): Promise<Rates> {
  const [ourTimes, ...theirTimes] = await race([own, ...Object.values(peer)]);
  const forms = Object.keys(peer).map((form, i) => [form, perSecond(theirCount, theirTimes[i])] as const);
  const [form, theirs] = greatest(forms, ([, rate]) => rate) as [string, number];
  return { ours: perSecond(ourCount, ourTimes), theirs, form, forms };
}

/** For work that is the same in each round, and short. */
export const medians = async (sides: readonly Side[], rounds = 2 * ROUNDS + 1): Promise<number[]> =>
  (await race(sides, rounds)).map((times) => median(times) as number);
