import { Workspace } from "../../kernels/workspace.ts";
import type { ScoredSpan } from "../../text/schemes.ts";
import { candidatesOf } from "./candidates.ts";
import type { TagSet } from "./tag-set.ts";

/** Turns a window's emissions into entities by Viterbi decoding. A softmax head is one whose transitions all score 0. */
export class Decoder {
  private readonly space = new Workspace();
  private readonly table: number;

  constructor(
    readonly tags: TagSet,
    transitions?: Float32Array,
  ) {
    const { space } = this;
    const { length: labels } = tags.labels;
    const stride = (tags.size + 1) * 4;
    const scores = transitions ? space.copy(transitions) : space.zeros(stride);
    this.table = space.allocate(space.kernels.crfTableSize(labels, !transitions));
    space.kernels.crfTable(labels, scores, transitions ? stride : 0, this.table);
  }

  /**
   * The token spans of the best legal path through `scores` [tokens, tags], each with its probability over all paths.
   * If `tokenScores` is given, it receives the probability of each token's tag.
   */
  decode(scores: Float32Array, tokenScores?: number[]): ScoredSpan[] {
    const { space, tags, table } = this;
    const { viterbi, forwardBackward, pathProbability } = space.kernels;
    return this.withScores(scores, (input, length, work, path) => {
      viterbi(table, input, length, work, path);
      const { ints } = space;
      const spans: ScoredSpan[] = [];
      for (let token = 0, start = 0, summed = false; token < length; token++) {
        const tag = ints[path / 4 + token];
        if (tag === tags.outside && !tokenScores) continue;
        // Most of the cost is here, and a window with no entity needs none of it.
        if (!summed) forwardBackward(table, input, length, work, token, 0);
        summed = true;
        tokenScores?.push(pathProbability(table, length, work, path, token, token + 1));
        if (!tags.continues(tag)) start = token;
        if (tag === tags.outside || tags.goesOn(tag)) continue;
        const score = pathProbability(table, length, work, path, start, token + 1);
        spans.push({ start, end: token + 1, label: tags.labelOf(tag), score });
      }
      return spans;
    });
  }

  /** The likely spans of all paths through `scores`, and not only those of the best one. */
  candidates(scores: Float32Array): ScoredSpan[] {
    const { space, tags, table } = this;
    return this.withScores(scores, (input, length, work, path) => {
      space.kernels.forwardBackward(table, input, length, work, 0, 0);
      return candidatesOf(space.ints.subarray(path / 4, path / 4 + length), tags, (start, end) =>
        space.kernels.pathProbability(table, length, work, path, start, end),
      );
    });
  }

  private withScores<T>(
    scores: Float32Array,
    use: (input: number, length: number, work: number, path: number) => T,
  ): T {
    const { space, tags } = this;
    const length = scores.length / tags.size;
    return space.scoped(() => {
      const input = space.copy(scores);
      const work = space.allocate(space.kernels.crfWorkSize(tags.labels.length, length));
      return use(input, length, work, space.allocate(length * 4));
    });
  }
}
