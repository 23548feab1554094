import { outermost } from "../../../shared/heads/tags/nesting.ts";
import { rounded } from "../../../shared/input.ts";
import type { Entity, Tagger, Tagging } from "../../../shared/model.ts";
import { offsetConverter } from "../../../shared/text/offsets.ts";
import type { Parameters } from "./request.ts";

const OUTSIDE = "O";

/** In UTF-16 offsets. `entity` and `index` are set for a single token. */
interface Stretch extends Omit<Entity, "text"> {
  readonly entity?: string;
  readonly index?: number;
}

interface Element extends Omit<Stretch, "label"> {
  /** The JavaScript client refuses an element without it, even a single token's. */
  readonly entity_group: string;
  readonly word: string;
}

/** Each token. One in an entity has that entity's score; any other, the probability that it is in none. */
function* tokensOf({ entities, tokenScores = [], tokenOffsets = [] }: Tagging): Generator<Stretch> {
  let next = 0;
  for (const [index, [start, end]] of tokenOffsets.entries()) {
    while (entities[next]?.end <= start) next++;
    if (entities[next]?.start < end) {
      const { label, score } = entities[next];
      const continues = index > 0 && entities[next].start < tokenOffsets[index - 1][1];
      yield { label, entity: `${continues ? "I" : "B"}-${label}`, index, score, start, end };
    } else yield { label: OUTSIDE, entity: OUTSIDE, index, score: tokenScores[index], start, end };
  }
}

/** The entities, and between them each run of other tokens with its mean score. */
function* withGaps(tagging: Tagging): Generator<Stretch> {
  const { entities } = tagging;
  let next = 0;
  let gap = { start: 0, end: 0, sum: 0, count: 0 };
  function* flush(): Generator<Stretch> {
    if (gap.count > 0) yield { label: OUTSIDE, start: gap.start, end: gap.end, score: rounded(gap.sum / gap.count) };
    gap = { start: 0, end: 0, sum: 0, count: 0 };
  }
  for (const { label, start, end, score } of tokensOf(tagging)) {
    for (; entities[next]?.start < end; next++) {
      yield* flush();
      yield entities[next];
    }
    if (label !== OUTSIDE) continue;
    gap = { start: gap.count > 0 ? gap.start : start, end, sum: gap.sum + score, count: gap.count + 1 };
  }
  yield* flush();
}

function* elementsOf(text: string, stretches: Iterable<Stretch>, ignored: Set<string>): Generator<Element> {
  const convert = offsetConverter(text, "codepoint");
  for (const { label, entity, index, score, start, end } of stretches) {
    if (ignored.has(label) || ignored.has(entity ?? label)) continue;
    const word = text.slice(start, end);
    yield { entity_group: label, entity, index, score, word, start: convert(start), end: convert(end) };
  }
}

/** An ignored entity stays if it hides no other, so that its tokens are not taken for "O". */
function outermostOf(entities: readonly Entity[], ignored: Set<string>): Entity[] {
  return outermost(entities.filter(({ label, end }, i) => !ignored.has(label) || !(entities[i + 1]?.start < end)));
}

/** The strategies other than "none" differ only in how they join the pieces of a word, and a token here is a word. */
export async function classifyTokens(
  tagger: Tagger,
  texts: readonly string[],
  { aggregation_strategy, ignore_labels }: Parameters,
): Promise<Iterable<Element>[]> {
  const ignored = new Set(ignore_labels ?? [OUTSIDE]);
  const cut = aggregation_strategy === "none" ? tokensOf : ignored.has(OUTSIDE) ? undefined : withGaps;
  const taggings = await tagger.predictMany(texts, { details: cut !== undefined });
  return taggings.map((tagging, i) => {
    // These clients expect no overlaps. Ignoring an outer label shows the entities inside it.
    const entities = tagger.nested ? outermostOf(tagging.entities, ignored) : tagging.entities;
    return elementsOf(texts[i], cut?.({ ...tagging, entities }) ?? entities, ignored);
  });
}
