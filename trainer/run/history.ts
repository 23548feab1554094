export type Scores = Readonly<Record<string, number>>;

interface Moment {
  readonly step: number;
  /** Milliseconds since 1970. */
  readonly time: number;
}

/** The steps since the last such record. */
export interface StepRecord extends Moment {
  readonly loss: number;
  readonly learningRate: number;
  readonly tokensPerSecond: number;
}

export interface EpochRecord extends Moment {
  /** From 1. */
  readonly epoch: number;
  /** On dev data. */
  readonly scores: Scores;
}

export interface History {
  readonly steps: StepRecord[];
  readonly epochs: EpochRecord[];
}

/** The score that epochs are compared on. */
export const mainScoreOf = (scores: Scores): string =>
  ["perplexity", "agreement"].find((name) => name in scores) ?? "f1";

/** How far `scores` fall short of `reference`: in points, or in per cent of perplexity. */
export function shortfall(scores: Scores, reference: Scores): number {
  const name = mainScoreOf(scores);
  // A tagger with classes answers for both.
  if ("exactMatch" in scores) return 50 * (reference.f1 - scores.f1 + reference.accuracy - scores.accuracy);
  return 100 * (name === "perplexity" ? scores[name] / reference[name] - 1 : reference[name] - scores[name]);
}

/** Of equals, the latest: it has trained longest. */
export const bestEpoch = ({ epochs }: History): EpochRecord | undefined =>
  epochs.reduce<EpochRecord | undefined>(
    (best, next) => (best && shortfall(next.scores, best.scores) > 0 ? best : next),
    undefined,
  );

export const formatScore = (name: string, value: number): string =>
  (name === "perplexity" ? value : 100 * value).toFixed(2);
