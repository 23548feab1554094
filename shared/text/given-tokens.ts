import { bisectRight } from "../bisect.ts";
import type { Range } from "./markup.ts";
import { type Span, spansToTags } from "./schemes.ts";

/** A caller's own tokens, and where they lie in `tokens.join(" ")`, in UTF-16 offsets. It can stand in for `Tokens`. */
export class GivenTokens {
  readonly starts: number[] = [];
  readonly ends: number[] = [];

  constructor(tokens: readonly string[]) {
    let at = 0;
    for (const token of tokens) {
      this.starts.push(at);
      this.ends.push(at + token.length);
      at += token.length + 1;
    }
  }

  /** The token that an offset lies in, or that the space at that offset follows. */
  indexAt(offset: number): number {
    return Math.max(0, bisectRight(this.starts, offset) - 1);
  }

  /** The tokens that a range of characters touches: none, if it holds only the space between two. */
  touched<R extends Range>(range: R): R {
    const first = this.indexAt(range.start);
    const start = range.start < this.ends[first] ? first : first + 1;
    return { ...range, start, end: this.indexAt(range.end - 1) + 1 };
  }

  /** The range grown to the whole tokens that it touches, or undefined if it touches none. */
  widen<R extends Range>(range: R): R | undefined {
    const { start, end } = this.touched(range);
    return start < end ? { ...range, start: this.starts[start], end: this.ends[end - 1] } : undefined;
  }

  /** One IOB2 tag for each token, from spans of characters that are in order and share no token. */
  tag(spans: readonly Span[]): string[] {
    const touched = spans.map((span) => this.touched(span));
    return spansToTags(touched, this.starts.length, "iob2");
  }
}
