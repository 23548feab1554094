import { DIGIT, kindAt, LETTER, MARK, next, UNSPACED } from "../text/characters.ts";
import { plainText } from "../text/markup.ts";

/** The labels that corpora and users give to people's names. */
const PERSON = /^(?:per|pers|person|people|(?:person|full|first|last|given|family|sur)?[ _-]?name)$/i;

/** Words in a name that identify nobody. */
const NOT_NAMES = new Set(
  (
    "mr mrs ms miss mx dr prof sir dame lord lady rev jr sr ii iii iv md phd dds dvm esq " +
    "al bin da das de del della den der di do dos du el la le st ten ter van von and of the"
  ).split(" "),
);

/** A value is looked up by at most this many of its words, which keeps the search linear. */
const DEEPEST = 16;

/** Between the words of a value, these stand for each other. Any other gap must be the same as it was. */
const LOOSE_GAP = /^[\s._/()-]{0,3}$/;

/** These join a word to a handle, a path or a file's name. */
const JOINERS = "_@/\\";

interface Value {
  readonly label: string;
  readonly score: number;
  readonly text: string;
  /** Where its first word starts, and where the last word that it is looked up by ends. */
  readonly start: number;
  readonly end: number;
  /** Set if it goes on after that word with further ones. */
  readonly long: boolean;
}

const ROOT = 0;

/** Names an edge of the trie. The key of a first word has no space in it, so the root's edges need no prefix. */
const edgeOf = (node: number, key: string): string => (node === ROOT ? key : `${node} ${key}`);

export type ReportRepeat = (start: number, end: number, value: Pick<Value, "label" | "score">) => void;

const isLetterAt = (text: string, at: number): boolean => kindAt(text, at) <= LETTER && text[at] !== "_";

/** The starts and ends, in turn, of a text's runs of letters and of digits. Each character of Chinese is a word. */
function wordsOf(text: string, most = Number.POSITIVE_INFINITY): number[] {
  const bounds: number[] = [];
  for (let at = 0; at < text.length && bounds.length < 2 * most; ) {
    const start = at;
    const kind = kindAt(text, at);
    at = next(text, at);
    if (kind === DIGIT) while (kindAt(text, at) === DIGIT) at = next(text, at);
    else if (isLetterAt(text, start)) while (isLetterAt(text, at) || kindAt(text, at) === MARK) at = next(text, at);
    else if (kind !== UNSPACED) continue;
    bounds.push(start, at);
  }
  return bounds;
}

/** A word in lower case, with the gap before it if that matters. `i` and `first` index `words`. */
function keyOf(text: string, words: readonly number[], i: number, first: number): string {
  const word = text.slice(words[i], words[i + 1]).toLowerCase();
  const gap = i > first ? text.slice(words[i - 1], words[i]) : "";
  return gap === "" || LOOSE_GAP.test(gap) ? word : gap + word;
}

/** Whether a word is part of something like `anna_b`, `/home/anna`, `anna84` or `anna.pdf`. */
function isJoined(text: string, start: number, end: number): boolean {
  const joins = (at: number, step: number): boolean =>
    kindAt(text, at) === DIGIT ||
    JOINERS.includes(text[at] ?? " ") ||
    (text[at] === "." && isLetterAt(text, at + step));
  return joins(start - 1, -1) || joins(end, 1);
}

/** The values that have been hidden, so that each can be found wherever else it stands. */
export class KnownValues {
  /** A trie over the keys of words, with numbers for nodes. An object for each would take several times the memory. */
  private readonly edges = new Map<string, number>();
  /** For each node, the value that ends there. */
  private readonly values: (Value | undefined)[] = [undefined];
  /** The spellings that gave way to another with the same words. */
  private readonly variants = new Set<string>();
  private spellings = 0;

  get isEmpty(): boolean {
    return this.spellings === 0;
  }

  /** Learns a value, with its first and last names if it is a person's. It returns whether any of that was new. */
  add(written: string, label: string, score = 1): boolean {
    const before = this.spellings;
    const { text } = plainText(written);
    this.insert(written, label, score);
    if (text !== written) this.insert(text, label, score);
    const words = PERSON.test(label) ? wordsOf(text, DEEPEST) : [];
    for (let i = 0; i < words.length; i += 2) {
      const word = text.slice(words[i], words[i + 1]);
      if (isLetterAt(word, 0) && !NOT_NAMES.has(word.toLowerCase())) this.insert(word, label, score);
    }
    return this.spellings > before;
  }

  /**
   * Reports the values in a text, as whole words and in order. One of several words is found in any case and with any
   * spacing. A lone word may also be an ordinary one, as `will` is, so it must be spelled as it was. A name is also
   * found if it has a capital, is joined to other characters, or is among the `suspects`.
   */
  find(text: string, suspects: ReadonlySet<string>, report: ReportRepeat): void {
    const words = wordsOf(text);
    let covered = 0;
    for (let first = 0; first < words.length; first += 2) {
      const [value, last] = this.longestAt(text, words, first) ?? [];
      if (!value || last === undefined || words[last + 1] <= covered) continue;
      let [start, end] = [words[first], words[last + 1]];
      if (first === last && !this.standsFor(value, text, start, end, suspects)) continue;
      // The marks around the words, as in `+47 …` or `hunter2!`, go with them. So does the rest of a long value.
      for (let at = value.start - 1; at >= 0 && start > covered && text[start - 1] === value.text[at]; at--) start--;
      const whole = value.long || text.startsWith(value.text.slice(value.end), end);
      for (let at = value.end; whole && at < value.text.length && text[end] === value.text[at]; at++) end++;
      report(start, end, value);
      covered = end;
    }
  }

  private longestAt(text: string, words: readonly number[], first: number): [Value, last: number] | undefined {
    let found: [Value, number] | undefined;
    let node: number | undefined = ROOT;
    for (let i = first; i < words.length; i += 2) {
      node = this.edges.get(edgeOf(node, keyOf(text, words, i, first)));
      if (node === undefined) break;
      const value = this.values[node];
      if (value) found = [value, i];
    }
    return found;
  }

  private standsFor(value: Value, text: string, start: number, end: number, suspects: ReadonlySet<string>): boolean {
    const word = text.slice(start, end);
    if (this.variants.has(word) || text.startsWith(value.text, start - value.start)) return true;
    if (!PERSON.test(value.label) || word.length < 3) return false;
    return word !== word.toLowerCase() || isJoined(text, start, end) || suspects.has(word);
  }

  private insert(text: string, label: string, score: number): void {
    // An initial, or a single digit, says nothing where it stands alone.
    if (text.length < 2 || this.variants.has(text)) return;
    const words = wordsOf(text, DEEPEST + 1);
    const length = Math.min(words.length, 2 * DEEPEST);
    if (length === 0) return;
    const { edges, values, variants } = this;
    let node = ROOT;
    for (let i = 0; i < length; i += 2) {
      const edge = edgeOf(node, keyOf(text, words, i, 0));
      if (!edges.has(edge)) edges.set(edge, values.push(undefined) - 1);
      node = edges.get(edge) as number;
    }
    const earlier = values[node];
    if (earlier?.text === text) return;
    this.spellings++;
    // Of values with the same words, the shortest lies within most of the others.
    if (earlier && earlier.text.length <= text.length) return void variants.add(text);
    if (earlier) variants.add(earlier.text);
    values[node] = { label, score, text, start: words[0], end: words[length - 1], long: words.length > length };
  }
}
