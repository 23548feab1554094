import { outerFirst } from "../../shared/heads/tags/nesting.ts";
import type { Range } from "../../shared/text/markup.ts";

/** How many spans can lie over one place in a text. The limit keeps reading linear. */
export const MOST_DEPTH = 8;

interface Kept<Item> {
  readonly item: Item;
  readonly parent?: Kept<Item>;
  readonly depth: number;
}

/** The one of `around` and its ancestors that `item` merely repeats. */
function copyOf<Item extends Range & { readonly label?: string }>(item: Item, around?: Kept<Item>): Item | undefined {
  if (!around || outerFirst(around.item, item) !== 0) return undefined;
  return around.item.label === item.label ? around.item : copyOf(item, around.parent);
}

/**
 * The ranges in order, nested at most `depth` deep, and with none that cross or repeat each other. Of two that cannot
 * both stay the longer is kept, or the first if they are alike.
 */
export function longestFirst<Item extends Range & { readonly label?: string }>(
  items: readonly Item[],
  lost?: (item: Item, to: Item) => void,
  depth = 1,
): Item[] {
  if (items.every((item, i) => i === 0 || items[i - 1].end <= item.start)) return [...items];
  const kept: Kept<Item>[] = [];
  // The innermost range at each place.
  const owners = new Int32Array(items.reduce((last, { end }) => Math.max(last, end), 0)).fill(-1);
  for (const item of items.toSorted((a, b) => b.end - b.start - (a.end - a.start) || a.start - b.start)) {
    // Nothing kept is shorter than this one, so whatever overlaps it covers one of its ends.
    const [first, last] = [owners[item.start], owners[item.end - 1]];
    const parent: Kept<Item> | undefined = kept[Math.max(first, last)];
    const rival = first !== last || parent?.depth === depth ? parent.item : copyOf(item, parent);
    if (rival) lost?.(item, rival);
    else owners.fill(kept.push({ item, parent, depth: (parent?.depth ?? 0) + 1 }) - 1, item.start, item.end);
  }
  return kept.map(({ item }) => item).sort(outerFirst);
}
