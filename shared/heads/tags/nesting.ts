import type { Range } from "../../text/markup.ts";

/** The order of nested spans: by their starts, and a span before those inside it. */
export const outerFirst = (a: Range, b: Range): number => a.start - b.start || b.end - a.end;

/**
 * Parts spans that are in the order of `outerFirst`, and do not cross, into layers by their depth. The first layer has
 * the outermost ones, and is there even if it is empty. Each layer is in order and has no overlaps.
 */
export function layersOf<S extends Range>(spans: readonly S[]): S[][] {
  const layers: S[][] = [[]];
  const around: S[] = [];
  for (const span of spans) {
    while (around.length > 0 && around[around.length - 1].end <= span.start) around.pop();
    if (around.length === layers.length) layers.push([]);
    layers[around.length].push(span);
    around.push(span);
  }
  return layers;
}

/** The spans that lie inside no other, for a reader that takes no overlaps. */
export const outermost = <S extends Range>(spans: readonly S[]): S[] => layersOf(spans)[0];
