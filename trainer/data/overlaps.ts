import type { Range } from "./tokens.ts";

/** The ranges in order and without overlaps. Of two that overlap the longer is kept, or the first if they are alike. */
export function longestFirst<Item extends Range>(
  items: readonly Item[],
  lost?: (item: Item, to: Item) => void,
): Item[] {
  if (items.every((item, i) => i === 0 || items[i - 1].end <= item.start)) return [...items];
  const kept: Item[] = [];
  const owners = new Int32Array(items.reduce((last, { end }) => Math.max(last, end), 0)).fill(-1);
  for (const item of items.toSorted((a, b) => b.end - b.start - (a.end - a.start) || a.start - b.start)) {
    // Nothing kept is shorter than this one, so whatever overlaps it covers one of its ends.
    const owner = Math.max(owners[item.start], owners[item.end - 1]);
    if (owner >= 0) lost?.(item, kept[owner]);
    else owners.fill(kept.push(item) - 1, item.start, item.end);
  }
  return kept.sort((a, b) => a.start - b.start);
}
