// `--require f1=0.85`: bounds on any number that `--json` prints.

import { SpanletError } from "../../../shared/errors.ts";
import { quote } from "../../data/problems.ts";
import { isCost } from "./headlines.ts";

export interface Requirement {
  /** A path in the JSON, such as `labels.PER.recall`. */
  readonly key: string;
  readonly relation: ">=" | "<=";
  readonly bound: number;
}

export interface CheckedRequirement extends Requirement {
  readonly value: number;
  readonly met: boolean;
}

/** A score of exactly the bound must not fail by rounding. */
const ROUNDING = 1e-12;

/** The figures that are not fractions of 1. */
export const isUnbounded = (key: string): boolean => /(^|\.)(perplexity|tokens|examples|support|count)$/.test(key);

function parse(written: string): Requirement {
  const [, key, sign, number] = /^(.*?[^\s<>])\s*([<>]?=)\s*(-?\d*\.?\d+)$/s.exec(written.trim()) ?? [];
  if (key === undefined) {
    throw new SpanletError(`--require cannot be ${quote(written)}. Write a score's name and its bound, as in f1=0.85.`);
  }
  const bound = Number(number);
  if (Math.abs(bound) > 1 && !isUnbounded(key)) {
    const fraction = Number((bound / 100).toPrecision(12));
    throw new SpanletError(
      `--require takes fractions of 1, so ${quote(written)} should be ${quote(key + sign + fraction)}.`,
    );
  }
  // The end of an interval, or a change, goes the same way as its score.
  const atMost =
    sign === "=" ? isCost(key.replace(/\.(low|high|change|before|after)$/, "")) || key.endsWith(".p") : sign === "<=";
  return { key, relation: atMost ? "<=" : ">=", bound };
}

/** Each may hold several, with commas between them. */
export const parseRequirements = (written: readonly string[] = []): Requirement[] =>
  written.flatMap((one) => one.split(/(?<==\s*-?[\d.]+\s*),(?!\d+$)/)).map(parse);

/** Every number in some JSON by its path, but for those in lists. */
function* numbersIn(value: unknown, path: string[] = []): Generator<[string, number]> {
  if (typeof value === "number") yield [path.join("."), value];
  if (typeof value !== "object" || value === null || Array.isArray(value)) return;
  for (const [key, inner] of Object.entries(value)) yield* numbersIn(inner, [...path, key]);
}

/** A name that matches no score is an error, since a gate that checked nothing would pass any model. */
export function checkRequirements(requirements: readonly Requirement[], scores: object): CheckedRequirement[] {
  const numbers = new Map(numbersIn(scores));
  return requirements.map((requirement) => {
    const { key, relation, bound } = requirement;
    const value = numbers.get(key);
    if (value === undefined) {
      const main = [...numbers.keys()].filter((path) => !path.includes("."));
      throw new SpanletError(
        `--require names ${quote(key)}, which is not among this model's scores on this data. Use ${main.join(", ")}, ` +
          "or the path of any other number that --json prints, such as labels.NAME.recall.",
      );
    }
    return { ...requirement, value, met: (relation === ">=" ? value - bound : bound - value) >= -ROUNDING };
  });
}
