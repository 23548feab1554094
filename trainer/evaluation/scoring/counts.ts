export interface Scores {
  readonly f1: number;
  readonly precision: number;
  readonly recall: number;
}

export interface LabelScores extends Scores {
  /** The number of gold items. */
  readonly support: number;
}

/** Scores over all labels together (the micro average), and for each. */
export interface LabelledScores extends Scores {
  readonly labels: Record<string, LabelScores>;
}

/** A gold item is a hit or is missed, and a predicted item that is no hit is spurious. */
type Outcome = "hit" | "missed" | "spurious";
export type Count = Record<Outcome, number>;

/** As in seqeval and scikit-learn, a fraction of nothing is 0. */
export const ratio = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);

export function scoresOf({ hit, missed, spurious }: Count): Scores {
  const precision = ratio(hit, hit + spurious);
  const recall = ratio(hit, hit + missed);
  return { f1: ratio(2 * precision * recall, precision + recall), precision, recall };
}

const noCount = (): Count => ({ hit: 0, missed: 0, spurious: 0 });

/** Sums hits and misses for each label, and divides last. */
export class Counts {
  readonly labels = new Map<string, Count>();
  readonly total = noCount();

  add(label: string, outcome: Outcome): void {
    const count = this.labels.get(label) ?? noCount();
    this.labels.set(label, count);
    count[outcome]++;
    this.total[outcome]++;
  }

  /** Counts one text's items, of which two match if they have the same key. Each key counts once. */
  compare<Item>(
    gold: readonly Item[],
    predicted: readonly Item[],
    keyOf: (item: Item) => string,
    labelOf: (item: Item) => string,
  ): this {
    const [wanted, given] = [gold, predicted].map(
      (items) => new Map(items.map((item) => [keyOf(item), labelOf(item)])),
    );
    for (const [key, label] of wanted) this.add(label, given.has(key) ? "hit" : "missed");
    for (const [key, label] of given) if (!wanted.has(key)) this.add(label, "spurious");
    return this;
  }

  scores(): LabelledScores {
    const labels = [...this.labels]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([label, count]) => [label, { ...scoresOf(count), support: count.hit + count.missed }] as const);
    // `fromEntries` defines properties, so a label called `__proto__` is a label like any other.
    return { ...scoresOf(this.total), labels: Object.fromEntries(labels) };
  }
}
