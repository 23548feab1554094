import { SpanletError } from "../../shared/errors.ts";
import { fillCount, fillOf, predictFills, sidesOf, unknownTarget } from "../../shared/heads/language/fill-mask.ts";
import { inTurn } from "../../shared/heads/language/generator.ts";
import { PerplexityMeter } from "../../shared/heads/language/perplexity.ts";
import { textOf } from "../../shared/input.ts";
import { largest } from "../../shared/kernels/largest.ts";
import { softmax } from "../../shared/kernels/softmax.ts";
import type { MaskFiller } from "../../shared/model.ts";
import { transformerOf } from "./load.ts";
import type { Pretrained } from "./pretrained.ts";
import { runEach } from "./words.ts";

/** How many masked copies of a line are in memory at once. */
const COPIES = 64;

export function createMaskFiller(pretrained: Pretrained): MaskFiller {
  const { name, tokenizer, encode, decode } = pretrained;
  const transformer = transformerOf(pretrained);
  const { limit, lead, unknown } = transformer;
  const mask = tokenizer.mask_token_id;
  if (mask === undefined) throw new SpanletError(`${name} has no mask in its tokenizer. Export the model again.`);

  /** Masks a piece, and keeps as much on each side as the model reads. */
  function around(all: readonly number[], place: number): { pieces: number[]; at: number; hidden: number } {
    const from = Math.max(0, Math.min(place - (limit >> 1), all.length - limit));
    return {
      pieces: all.slice(from, from + limit).with(place - from, mask as number),
      at: lead + place - from,
      hidden: all[place],
    };
  }

  const model: MaskFiller = {
    task: "fill-mask",
    labels: [],
    engine: "transformers",
    scores: {},
    predict: (input, options) => predictFills(model, textOf(input), options),
    predictMany: (inputs, options) => inTurn(inputs, (input) => model.predict(input, options)),

    async fillMask(text, { topK, targets } = {}) {
      const [before, after] = sidesOf(text);
      const count = fillCount(topK);
      // Byte-level vocabularies put the space before a word into its piece.
      const space = before === before.trimEnd() ? "" : " ";
      const idOf = (word: string): number | undefined => {
        const pieces = encode(space + word);
        return pieces.length === 1 && pieces[0] !== unknown ? pieces[0] : undefined;
      };
      const wanted = targets?.map((target) => idOf(target) ?? unknownTarget(target));
      const left = encode(before.trimEnd());
      const { pieces, at } = around([...left, mask, ...encode(after, limit)], left.length);
      const { data, dims } = (await transformer.run([pieces])).logits;
      const scores = data.slice(at * dims[2], (at + 1) * dims[2]);
      softmax(scores);

      const ranked = wanted?.length
        ? [...new Set(wanted)].sort((a, b) => scores[b] - scores[a])
        : largest(scores, 4 * count + 100);
      const fills = [];
      for (const id of ranked) {
        const word = decode([id]).trim();
        // A piece that only goes on from another, such as `##ing`, is not what its own text is cut into.
        if (idOf(word) === id && fills.push(fillOf(id, word, scores[id])) === count) break;
      }
      return fills;
    },

    async perplexity(lines) {
      const meter = new PerplexityMeter();
      for (const line of lines) {
        const all = encode(line);
        for (let from = 0; from < all.length; from += COPIES) {
          const copies = all.slice(from, from + COPIES).map((_, i) => around(all, from + i));
          await runEach(transformer, copies, "logits", ({ at, hidden }, values, width) =>
            meter.add(values.subarray(at * width, (at + 1) * width), hidden, hidden === unknown),
          );
        }
      }
      return meter.result();
    },
  };
  return model;
}
