import { type Position, positionIn, type Span } from "../../text/schemes.ts";

/**
 * Numbers the BIOES tags of L labels: `I` and `E` of each label, then `S` and `B` of each, then `O`, and last the
 * sentence boundary. In this order the tags that may follow any tag lie side by side, which the kernels rely on.
 */
export class TagSet {
  /** The number of tags, which is also the boundary's id. */
  readonly size: number;
  readonly outside: number;
  private readonly firstOpening: number;
  private readonly indices: ReadonlyMap<string, number>;

  constructor(readonly labels: readonly string[]) {
    this.indices = new Map(labels.map((label, index) => [label, index]));
    this.firstOpening = 2 * labels.length;
    this.outside = 4 * labels.length;
    this.size = this.outside + 1;
  }

  /** Whether a tag is `I` or `E`: its entity began earlier. */
  continues(tag: number): boolean {
    return tag < this.firstOpening;
  }

  /** Whether a tag is `B` or `I`: its entity goes on. */
  goesOn(tag: number): boolean {
    return tag < this.outside && tag % 2 === (this.continues(tag) ? 0 : 1);
  }

  labelIndexOf(tag: number): number {
    return (tag % this.firstOpening) >> 1;
  }

  labelOf(tag: number): string {
    return this.labels[this.labelIndexOf(tag)];
  }

  idOf(position: Exclude<Position, "O">, label: string): number {
    const offset = { I: 0, E: 1, S: this.firstOpening, B: this.firstOpening + 1 }[position];
    return 2 * (this.indices.get(label) ?? -1) + offset;
  }

  /** Each tag as it is written, such as `B-PER`, and last the boundary. */
  names(): string[] {
    const positionOf = (tag: number): string => (this.continues(tag) ? "IE" : "SB")[tag % 2];
    const inEntities = Array.from({ length: this.outside }, (_, tag) => `${positionOf(tag)}-${this.labelOf(tag)}`);
    return [...inEntities, "O", "boundary"];
  }

  /** The tags of `length` tokens, from spans over them. */
  encode(spans: readonly Span[], length: number): Int32Array {
    const tags = new Int32Array(length).fill(this.outside);
    for (const span of spans) {
      for (let token = span.start; token < span.end; token++)
        tags[token] = this.idOf(positionIn(span, token), span.label);
    }
    return tags;
  }

  /** Scores [from, to] over the tags and the boundary: 0, or minus infinity where illegal. */
  allowedTransitions(): Float32Array {
    const states = this.size + 1;
    const scores = new Float32Array(states * states).fill(Number.NEGATIVE_INFINITY);
    for (let from = 0; from < states; from++) {
      const first = this.goesOn(from) ? 2 * this.labelIndexOf(from) : this.firstOpening;
      scores.fill(0, from * states + first, from * states + (this.goesOn(from) ? first + 2 : states));
    }
    return scores;
  }
}
