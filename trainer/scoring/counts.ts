export interface Scores {
  readonly f1: number;
  readonly precision: number;
  readonly recall: number;
}

export interface LabelScores extends Scores {
  /** How many the gold data has. */
  readonly support: number;
}

/** Scores over all labels together (the micro average), and for each. */
export interface LabelledScores extends Scores {
  readonly labels: Record<string, LabelScores>;
}

interface Count {
  gold: number;
  /** The gold ones that were found. It differs from `right` only where matching is not one to one. */
  found: number;
  predicted: number;
  right: number;
}

/** As in seqeval and scikit-learn, a fraction of nothing is 0. */
export const ratio = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);

function scoresOf({ gold, found, predicted, right }: Count): Scores {
  const precision = ratio(right, predicted);
  const recall = ratio(found, gold);
  return { f1: ratio(2 * precision * recall, precision + recall), precision, recall };
}

const noCount = (): Count => ({ gold: 0, found: 0, predicted: 0, right: 0 });

/** Sums hits and misses for each label, and divides last. */
export class Counts {
  readonly #labels = new Map<string, Count>();
  readonly #total = noCount();

  #add(label: string, all: keyof Count, hits: keyof Count, hit: boolean): void {
    if (!this.#labels.has(label)) this.#labels.set(label, noCount());
    for (const count of [this.#labels.get(label) as Count, this.#total]) {
      count[all]++;
      if (hit) count[hits]++;
    }
  }

  gold(label: string, found: boolean): void {
    this.#add(label, "gold", "found", found);
  }

  predicted(label: string, right: boolean): void {
    this.#add(label, "predicted", "right", right);
  }

  /** Counts one text's items, of which two match if they have the same key. Each key counts once. */
  compare<Item>(
    gold: readonly Item[],
    predicted: readonly Item[],
    keyOf: (item: Item) => string,
    labelOf: (item: Item) => string,
  ): void {
    const [wanted, given] = [gold, predicted].map(
      (items) => new Map(items.map((item) => [keyOf(item), labelOf(item)])),
    );
    for (const [key, label] of wanted) this.gold(label, given.has(key));
    for (const [key, label] of given) this.predicted(label, wanted.has(key));
  }

  scores(): LabelledScores {
    const labels = [...this.#labels]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([label, count]) => [label, { ...scoresOf(count), support: count.gold }] as const);
    // `fromEntries` defines properties, so a label called `__proto__` is a label like any other.
    return { ...scoresOf(this.#total), labels: Object.fromEntries(labels) };
  }
}
