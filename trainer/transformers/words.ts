import type { TokenRows } from "../../shared/heads/kind.ts";
import type { Window } from "../../shared/text/windows.ts";
import type { Transformer } from "./load.ts";

/** The most pieces in one run, counted with padding. More would be no faster. */
const RUN = 512;
/** A token's later pieces are left out: this many are a URL or a hash, not a word. */
const LONGEST_WORD = 24;
const REMEMBERED_WORDS = 200_000;

/** Calls `take` with each sequence's rows of an output. Sequences of like length run together, to spare padding. */
export async function runEach<Sequence extends { readonly pieces: readonly number[] }>(
  transformer: Transformer,
  sequences: readonly Sequence[],
  output: string,
  take: (sequence: Sequence, values: Float32Array, width: number) => void,
): Promise<void> {
  const waiting = sequences.toSorted((a, b) => b.pieces.length - a.pieces.length);
  for (let at = 0; at < waiting.length; ) {
    const longest = waiting[at].pieces.length + 2;
    const run = waiting
      .slice(at, at + Math.ceil(RUN / longest))
      .filter(({ pieces }) => pieces.length + 2 >= 0.75 * longest);
    const { data, dims } = (await transformer.run(run.map(({ pieces }) => pieces)))[output];
    const size = data.length / run.length;
    for (const [i, sequence] of run.entries())
      take(sequence, data.subarray(i * size, (i + 1) * size), dims[dims.length - 1]);
    at += run.length;
  }
}

/** As many words as a transformer can read at once. */
export interface Stretch {
  readonly pieces: number[];
  /** For each word that it answers for: the place of its first piece. The other words are context. */
  readonly firsts: number[];
  /** The number, in the whole run, of the first of those words. */
  readonly word: number;
}

/** Covers a sequence of words. Where it must be cut, each side keeps some of the other as context. */
function* stretchesOf(words: readonly number[][], offset: number, limit: number): Generator<Stretch> {
  for (let from = 0, first = 0; first < words.length; ) {
    const pieces: number[] = [];
    const firsts: number[] = [];
    let to = from;
    while (to < words.length && pieces.length + words[to].length <= limit) {
      firsts.push(pieces.length);
      pieces.push(...words[to++]);
    }
    const margin = Math.floor((to - from) / 8);
    const last = to === words.length ? to : Math.max(first, to - margin);
    if (last > first) yield { pieces, firsts: firsts.slice(first - from, last - from), word: offset + first };
    from = last > first ? Math.max(from + 1, last - margin) : first;
    first = last;
  }
}

/** Pieces are cut from our tokens, and not from the text, which is what gives whole words and exact offsets. */
export function stretchCutter(transformer: Transformer): (windows: readonly Window[]) => Stretch[] {
  const known = new Map<string, number[]>();
  const longest = Math.min(LONGEST_WORD, transformer.limit);

  function encode(text: string): number[] {
    if (known.size === REMEMBERED_WORDS) known.clear();
    const pieces = known.get(text) ?? transformer.encode(text);
    known.set(text, pieces);
    return pieces;
  }

  /** Some vocabularies mark a word's start, so a token that touches the one before is cut together with it. */
  function piecesOf(word: string, touched: string | undefined): number[] {
    if (touched === undefined) return encode(` ${word}`);
    const [before, both] = [encode(touched), encode(touched + word)];
    const apart = both.length > before.length && before.every((piece, i) => piece === both[i]);
    return apart ? both.slice(before.length) : encode(word);
  }

  function wordsOf({ source: { text, tokens }, from, to }: Window): number[][] {
    const { starts, ends } = tokens;
    const wordAt = (token: number): string =>
      text.slice(starts[token], Math.min(ends[token], starts[token] + 8 * longest));
    return Array.from({ length: to - from }, (_, i) => {
      const token = from + i;
      const pieces = piecesOf(
        wordAt(token),
        i > 0 && ends[token - 1] === starts[token] ? wordAt(token - 1) : undefined,
      );
      return pieces.length > 0 ? pieces.slice(0, longest) : [transformer.unknown];
    });
  }

  return (windows) => {
    let count = 0;
    return windows.flatMap((window) => {
      const offset = count;
      count += window.to - window.from;
      return [...stretchesOf(wordsOf(window), offset, transformer.limit)];
    });
  };
}

/** An output of a transformer for each of our tokens: that of the token's first piece. */
export function wordRows(transformer: Transformer, output: "logits" | "last_hidden_state"): TokenRows {
  const cut = stretchCutter(transformer);
  return async (windows) => {
    const count = windows.reduce((sum, { from, to }) => sum + to - from, 0);
    let rows = new Float32Array();
    await runEach(transformer, cut(windows), output, ({ firsts, word }, values, width) => {
      if (rows.length === 0) rows = new Float32Array(count * width);
      for (const [i, first] of firsts.entries()) {
        const at = (transformer.lead + first) * width;
        rows.set(values.subarray(at, at + width), (word + i) * width);
      }
    });
    return rows;
  };
}
