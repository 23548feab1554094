import { type Example, labelsOf } from "../data/example.ts";
import { type Problems, place, quote } from "../data/problems.ts";
import { plainLabel } from "../data/spellings.ts";
import { tally } from "../data/tally.ts";
import type { Split } from "./leaks.ts";

/** A label with fewer examples than this can hardly be learned. */
const RARE = 5;

/** How often each label is used, and where first. */
function usesOf(examples: readonly Example[]): Map<string, { count: number; first: Example }> {
  const uses = new Map<string, { count: number; first: Example }>();
  for (const first of examples) {
    for (const label of labelsOf(first)) {
      const use = uses.get(label);
      if (use) use.count++;
      else uses.set(label, { count: 1, first });
    }
  }
  return uses;
}

/** Rare labels, labels that only the later splits have, and labels that are probably one. */
export function checkLabels(splits: readonly Split[], problems: Problems): void {
  const [training, ...later] = splits.map(({ examples }) => usesOf(examples));
  for (const [label, { count, first }] of training) {
    if (count >= RARE) continue;
    const cause = `${quote(label)} has only ${count} ${count === 1 ? "example" : "examples"} to learn from.`;
    problems.add("rare-label", first.origin, `${cause} Add more, or rename or drop it with --map-label.`);
  }
  for (const [label, { first }] of later.flatMap((uses) => [...uses])) {
    if (training.has(label)) continue;
    const cause = `${quote(label)} is not in ${splits[0].name}, so it is never predicted.`;
    problems.add("unseen-label", first.origin, `${cause} Add examples there, or rename or drop it with --map-label.`);
  }
  const spellings = new Map<string, string>();
  for (const [label, { first }] of new Map([training, ...later].flatMap((uses) => [...uses]))) {
    const plain = plainLabel(label);
    const other = spellings.get(plain);
    if (other === undefined) spellings.set(plain, label);
    else {
      const fix = `If they are one, pass --map-label ${quote(`${label}=${other}`)}.`;
      problems.add("similar-labels", first.origin, `${quote(label)} and ${quote(other)} count as two labels. ${fix}`);
    }
  }
}

const annotationsOf = ({ text, spans = [], labels = [] }: Example): string[] => [
  ...spans.map(({ start, end, label }) => `${text.slice(start, end)} = ${label}`),
  ...labels.toSorted(),
];

function differing(annotations: readonly string[], others: readonly string[]): string {
  const left = tally(others);
  const own = annotations.filter((one) => {
    const count = left.get(one) ?? 0;
    left.set(one, count - 1);
    return count <= 0;
  });
  return quote((own.length > 0 ? own : annotations).join(", ") || "nothing");
}

/** Texts that occur again with other labels. */
export function checkConflicts(examples: readonly Example[], problems: Problems): void {
  const firsts = new Map<string, Example>();
  for (const example of examples) {
    const text = example.text.trim();
    const first = firsts.get(text);
    if (!first) {
      firsts.set(text, example);
      continue;
    }
    const [mine, theirs] = [example, first].map(annotationsOf);
    if (mine.join("\n") === theirs.join("\n")) continue;
    // A long text has many labels, and a message has room for only those that differ.
    const [here, there] = [differing(mine, theirs), differing(theirs, mine)];
    const cause = `${quote(text)} is labelled ${here} here, and ${there} at ${place(first.origin)}.`;
    problems.add("conflict", example.origin, `${cause} Keep the one that is right.`);
  }
}
