import { bisectRight, cumsum } from "d3-array";
import { Random } from "../../shared/random.ts";
import { tokenize } from "../../shared/text/tokenizer.ts";
import type { TrainingExample } from "../corpus/dataset.ts";
import type { Example } from "../data/example.ts";

/** How often a name is swapped, how often another word is, and how often a text takes another's ending. */
const SWAP_NAME = 0.6;
const SWAP_WORD = 0.15;
const SPLICE = 0.25;

const NAME = "NAME";

/** A token, or a name: a run of tokens that start with a capital. */
interface Part {
  /** The white space before it. */
  readonly gap: string;
  text: string;
  /** `NAME`, or the token in lower case. */
  readonly kind: string;
}

function partsOf(text: string): Part[] {
  const { starts, ends } = tokenize(text);
  const parts: Part[] = [];
  starts.forEach((start, i) => {
    const [gap, token] = [text.slice(ends[i - 1] ?? start, start), text.slice(start, ends[i])];
    const kind = /^\p{Lu}./u.test(token) ? NAME : token.toLowerCase();
    const last = parts.at(-1);
    if (kind === NAME && last?.kind === NAME) last.text += gap + token;
    else parts.push({ gap, text: token, kind });
  });
  return parts;
}

/** Parts can stand for each other if they are alike and have followed the same word. Punctuation has no slot. */
function slotOf(parts: readonly Part[], i: number): string | undefined {
  const { kind } = parts[i];
  if (!/^\p{L}/u.test(kind)) return undefined;
  return `${parts[i - 1]?.kind} ${kind === NAME} ${kind === NAME && parts[i + 1]?.kind}`;
}

function append<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}

/**
 * Invents texts like `models`, with words from `models` and `others`. They need not be good prose: the teacher labels
 * them as they are, and so shows the student words and turns that its data lacks.
 */
export function variantsOf(
  models: readonly Example[],
  others: readonly Example[],
  count: number,
  seed: number,
): TrainingExample[] {
  if (count === 0) return [];
  const random = new Random(seed, "variants");
  const cut = models.map(({ text }) => partsOf(text));

  // Each filler is listed once, so that rare words are drawn as often as common ones.
  const fillers = new Map<string, string[]>();
  const listed = new Set<string>();
  const collect = (parts: readonly Part[]): void =>
    parts.forEach(({ text }, i) => {
      const slot = slotOf(parts, i);
      if (slot && listed.size < listed.add(`${slot} ${text}`).size) append(fillers, slot, text);
    });
  cut.forEach(collect);
  for (const { text } of others) collect(partsOf(text));
  const places = new Map<string, [text: number, part: number][]>();
  for (const [text, parts] of cut.entries())
    for (const [i, { kind }] of parts.entries()) append(places, kind, [text, i]);

  const totals = cumsum(cut, ({ length }) => length);
  return Array.from({ length: count }, () => {
    const chosen = bisectRight(totals, random.float() * totals[totals.length - 1]);
    let parts = cut[chosen];
    if (random.float() < SPLICE) {
      const joint = random.below(parts.length);
      const [other, at] = random.pick(places.get(parts[joint].kind) as [number, number][]);
      parts = [...parts.slice(0, joint + 1), ...cut[other].slice(at + 1)];
    }
    const words = parts.map(({ gap, text, kind }, i) => {
      const choices = fillers.get(slotOf(parts, i) ?? "");
      return gap + (choices && random.float() < (kind === NAME ? SWAP_NAME : SWAP_WORD) ? random.pick(choices) : text);
    });
    const { document, origin } = models[chosen];
    return { text: words.join(""), document, origin, synthetic: true };
  });
}
