import type { TokenRows } from "../../shared/tagging/tagger.ts";
import type { Window } from "../../shared/windows.ts";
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
interface Stretch {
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

/**
 * An output of a transformer for each of our tokens: that of the token's first piece. Pieces are cut from our tokens,
 * and not from the text, which is what gives whole words and exact offsets.
 */
export function wordRows(transformer: Transformer, output: "logits" | "last_hidden_state"): TokenRows {
  const known = new Map<string, number[]>();
  const longest = Math.min(LONGEST_WORD, transformer.limit);

  function piecesOf(word: string): number[] {
    let pieces = known.get(word);
    if (pieces) return pieces;
    pieces = transformer.encode(word.slice(0, 8 * longest)).slice(0, longest);
    if (pieces.length === 0) pieces = [transformer.unknown];
    if (known.size === REMEMBERED_WORDS) known.clear();
    known.set(word, pieces);
    return pieces;
  }

  /** Byte-level vocabularies mark a word's start with the space before it. */
  const wordsOf = ({ source: { text, tokens }, from, to }: Window): number[][] =>
    tokens.starts.slice(from, to).map((start, i) => {
      const joined = i > 0 && tokens.ends[from + i - 1] === start;
      return piecesOf((joined ? "" : " ") + text.slice(start, tokens.ends[from + i]));
    });

  return async (windows) => {
    let count = 0;
    const stretches = windows.flatMap((window) => {
      const offset = count;
      count += window.to - window.from;
      return [...stretchesOf(wordsOf(window), offset, transformer.limit)];
    });
    let rows = new Float32Array();
    await runEach(transformer, stretches, output, ({ firsts, word }, values, width) => {
      if (rows.length === 0) rows = new Float32Array(count * width);
      for (const [i, first] of firsts.entries()) {
        const at = (transformer.lead + first) * width;
        rows.set(values.subarray(at, at + width), (word + i) * width);
      }
    });
    return rows;
  };
}
