import { Random } from "../../shared/random.ts";

export const SEED = 1;

const random = new Random(SEED, "pii-en");

export const chance = (probability: number): boolean => random.float() < probability;

/** A whole number from `least` to `most`. */
export const between = (least: number, most: number): number => least + Math.floor(random.float() * (most - least + 1));

export const pick = <T>(choices: ArrayLike<T>): T => choices[between(0, choices.length - 1)];

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

export const shuffled = <T>(items: readonly T[]): T[] => random.shuffled(items);
