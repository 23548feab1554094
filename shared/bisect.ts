/** How many of the sorted numbers are at most `value`. It is d3's function, without the comparator that would slow serving. */
export function bisectRight(sorted: readonly number[], value: number): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}
