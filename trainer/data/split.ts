import { SpanletError } from "../../shared/errors.ts";
import { Random } from "../../shared/random.ts";
import { clustersOf, type Ties } from "./clusters.ts";
import { countLabels, type Example, labelsOf } from "./example.ts";
import { Fingerprints } from "./fingerprints.ts";
import { tally } from "./tally.ts";
import { twinsAcross } from "./twins.ts";

export interface Division {
  /** One for each share, with its examples in their first order. */
  readonly sides: Example[][];
  /** What could not be kept on one side, if anything. */
  readonly caveat?: string;
}

interface Attempt extends Ties {
  readonly caveat?: string;
}

// From the strictest down. A looser one is used only if the one before ties so much together that no split is left.
const WHOLE_DOCUMENTS: readonly Attempt[] = [
  { documents: true, nearTwins: true, fewestWords: 0 },
  {
    documents: true,
    nearTwins: true,
    fewestWords: 8,
    caveat: "Stock phrases tie nearly all documents together, so texts of under 8 words may be on both sides.",
  },
];
const LOOSE_TEXTS: readonly Attempt[] = [
  {
    documents: false,
    nearTwins: true,
    fewestWords: 0,
    caveat: "There are too few separate documents to keep each one whole, so they are cut between texts.",
  },
  {
    documents: false,
    nearTwins: false,
    fewestWords: 0,
    caveat:
      "Nearly all texts are near-duplicates of each other, so only exact copies are kept on one side. Expect lower scores on new text.",
  },
];

/**
 * Deals clusters to the sides as Sainte-Laguë deals seats: each goes where its labels and its size are most lacking.
 * So every label is shared out in proportion, and its first examples go to the largest side.
 */
function deal(examples: readonly Example[], clusters: readonly number[][], shares: readonly number[]): number[][][] {
  const totals = countLabels(examples);
  const sides = shares.map((share) => ({
    share,
    size: 0,
    labels: new Map<string, number>(),
    clusters: [] as number[][],
  }));
  for (const cluster of clusters) {
    const counts = [...tally(cluster.flatMap((i) => labelsOf(examples[i])))];
    const strain = (held: number, added: number, total: number): number => ((held + added / 2) * added) / total ** 2;
    const costs = sides.map(({ share, size, labels }) => {
      let cost = Math.max(totals.size, 1) * strain(size, cluster.length, examples.length);
      for (const [label, count] of counts) cost += strain(labels.get(label) ?? 0, count, totals.get(label) as number);
      return cost / share;
    });
    const side = sides[costs.indexOf(Math.min(...costs))];
    side.clusters.push(cluster);
    side.size += cluster.length;
    for (const [label, count] of counts) side.labels.set(label, (side.labels.get(label) ?? 0) + count);
  }
  const [first, ...rest] = sides.map((side) => side.clusters);
  // With a handful of examples, a small share can round down to none.
  for (const side of rest) if (side.length === 0 && first.length > 1) side.push(first.pop() as number[]);
  return [first, ...rest];
}

const inOrder = (side: readonly number[][]): number[] => side.flat().sort((a, b) => a - b);

const REPAIR_ROUNDS = 4;

/** Clustering compares each text with only a few others. A cluster whose twin it missed is moved to the first side. */
function repair(dealt: number[][][], prints: Fingerprints): number[][][] {
  let sides = dealt;
  for (let round = 0; round < REPAIR_ROUNDS; round++) {
    const twins = twinsAcross(prints, sides.map(inOrder));
    if (twins.every((twin) => twin < 0)) break;
    const leaks = (cluster: readonly number[]): boolean => cluster.some((i) => twins[i] >= 0);
    const [first, ...rest] = sides;
    sides = [
      [...first, ...rest.flat().filter(leaks)],
      ...rest.map((side) => side.filter((cluster) => !leaks(cluster))),
    ];
  }
  return sides;
}

/**
 * Splits examples by `shares`, which add up to 1, with training's first. Documents, groups, copies and near-duplicates
 * stay on one side, so that a score on another side is a score on new text.
 */
export function splitExamples(examples: readonly Example[], shares: readonly number[], seed: number): Division {
  const prints = new Fingerprints(examples);
  const documented = new Set(examples.map(({ document }) => document)).size > 1;
  for (const ties of documented
    ? [...WHOLE_DOCUMENTS, ...LOOSE_TEXTS]
    : [{ ...LOOSE_TEXTS[0], caveat: undefined }, LOOSE_TEXTS[1]]) {
    const clusters = clustersOf(examples, prints, ties);
    const shuffled = new Random(seed, "split").shuffled(clusters);
    // Large clusters go first, while the small ones can still make up for them.
    const bulk = (cluster: readonly number[]): number => Math.floor((20 * cluster.length) / examples.length);
    const dealt = deal(
      examples,
      shuffled.sort((a, b) => bulk(b) - bulk(a)),
      shares,
    );
    const repaired = ties.nearTwins && ties.fewestWords === 0 ? repair(dealt, prints) : dealt;
    const sides = repaired.map((side) => inOrder(side).map((i) => examples[i]));
    const enough = (side: Example[], i: number): boolean =>
      side.length >= Math.max(1, Math.floor((shares[i] * examples.length) / 3));
    if (sides.every(enough)) return { sides, caveat: ties.caveat };
  }
  const grouped = examples.some(({ group }) => group !== undefined) ? ", or too few values in the --group column" : "";
  throw new SpanletError(
    `Cannot split ${examples.length} examples ${shares.length} ways: there are too few different texts${grouped}. ` +
      "Add more, or give dev data with --dev.",
  );
}
