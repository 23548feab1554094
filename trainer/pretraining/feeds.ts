import { bisectRight, cumsum, range, sum } from "d3-array";
import { Random } from "../../shared/random.ts";
import { cutIntoBatches, type Feed, type Source, shardsOf } from "../run/batches.ts";
import type { Chunk } from "./chunks.ts";

/** The chunks that are in memory, and shuffled together: about 160,000 tokens, with 40 MB of answers. */
const BLOCK = 16;

/** What a batch's size counts here, in characters, since the sentences of a chunk are not known until it is read. */
export const SENTENCE_LENGTH = 100;

/** Reads chunks from disk, a block at a time, in an order that is new in each epoch. */
export function streamedFeed(
  chunks: readonly Chunk[],
  load: (block: readonly Chunk[]) => Promise<Source>,
  batchSize: number,
  seed: number,
): Feed {
  const stepsIn = (some: readonly Chunk[]): number =>
    sum(some, ({ length }) => Math.max(1, Math.round(length / (batchSize * SENTENCE_LENGTH))));
  const stepsPerEpoch = stepsIn(chunks);

  /** The block that a step falls in, with the range of its steps. */
  async function blockAt(step: number) {
    const epoch = Math.floor(step / stepsPerEpoch);
    const order = new Random(seed, "chunks", epoch).shuffled(chunks);
    const blocks = range(0, order.length, BLOCK).map((first) => order.slice(first, first + BLOCK));
    const ends = Array.from(cumsum(blocks, stepsIn), (end) => epoch * stepsPerEpoch + end);
    const index = bisectRight(ends, step);
    const steps = stepsIn(blocks[index]);
    const source = await load(blocks[index]);
    const { lengths, shuffle } = source.sampler;
    const groups = shuffle(new Random(seed, "order", epoch, index));
    const batches = cutIntoBatches(groups, lengths.length, Math.min(steps, lengths.length));
    return { source, batches, epoch: epoch + 1, first: ends[index] - steps, end: ends[index] };
  }

  let block: Awaited<ReturnType<typeof blockAt>> | undefined;
  return {
    stepsPerEpoch,
    async shards(step, threads) {
      if (!block || step < block.first || step >= block.end) block = await blockAt(step);
      const { source, batches, first, epoch } = block;
      return shardsOf(source, batches[(step - first) % batches.length], threads, new Random(seed, "step", step), epoch);
    },
  };
}

/** A small labelled set that is read more often than this in an epoch would only be learned by heart. */
const MOST_REPEATS = 2;

/** Interleaves the steps of other feeds with those of the main one, so that they have up to `share` of all steps. */
export function mixedFeed(main: Feed, others: readonly Feed[], share: number, seed: number): Feed {
  const feeds = [main, ...others];
  const wanted = (main.stepsPerEpoch * share) / (1 - share);
  const repeats = Math.min(MOST_REPEATS, wanted / sum(others, ({ stepsPerEpoch }) => stepsPerEpoch));
  const counts = feeds.map(({ stepsPerEpoch }, i) => Math.ceil(stepsPerEpoch * (i > 0 ? repeats : 1)));
  // Each feed's steps are spread evenly over an epoch, from a random offset.
  const random = new Random(seed, "mix");
  const turns = counts
    .flatMap((count, feed) => {
      const offset = random.float();
      return range(count).map((own) => ({ feed, own, time: (own + offset) / count }));
    })
    .sort((a, b) => a.time - b.time);
  return {
    stepsPerEpoch: turns.length,
    shards(step, threads) {
      const { feed, own } = turns[step % turns.length];
      return feeds[feed].shards(Math.floor(step / turns.length) * counts[feed] + own, threads);
    },
  };
}
