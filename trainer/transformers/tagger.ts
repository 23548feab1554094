import { Decoder } from "../../shared/heads/tags/decoder.ts";
import { TagSet } from "../../shared/heads/tags/tag-set.ts";
import { taggerOf } from "../../shared/heads/tags/tagger.ts";
import { softmax } from "../../shared/kernels/softmax.ts";
import type { Tagger } from "../../shared/model.ts";
import { kindAt, SYMBOL } from "../../shared/text/characters.ts";
import type { Tokenized } from "../../shared/text/tokenizer.ts";
import type { Transformer } from "./load.ts";
import { parseTagNames } from "./tag-names.ts";
import { wordRows } from "./words.ts";

/** Keeps every tag possible, so that the caller's tokens can always be kept whole. */
const LEAST = 1e-12;

/** Whether a token and the one before it are a mark and a word with no space between, as in `J.` and `Jean-Luc`. */
function isJoined({ text, tokens: { starts, ends } }: Tokenized, token: number): boolean {
  const isMark = (one: number): boolean => kindAt(text, starts[one]) === SYMBOL;
  return ends[token - 1] === starts[token] && (isMark(token) || isMark(token - 1));
}

/** A token classifier behind our own decoder, so that its entities are well formed and their scores are probabilities. */
export function createTransformerTagger(transformer: Transformer): Tagger {
  const meanings = parseTagNames(Object.values(transformer.config.id2label ?? {}));
  const tags = new TagSet([...new Set(meanings.flatMap(({ label }) => label || []))].sort());
  const isBioes = [..."BES"].every((wanted) => meanings.some(({ position }) => position === wanted));
  const logitsOf = wordRows(transformer, "logits");

  /** The probability that a word leaves an entity of this label open. */
  const openAfter = (word: Float32Array, label: string): number =>
    meanings.reduce((sum, tag, i) => sum + (tag.label === label && "BI".includes(tag.position) ? word[i] : 0), 0);

  /**
   * One word's probabilities as emission scores of our BIOES tags. `before` is the previous word's probabilities. Many
   * taggers were trained to repeat a word's `B` on all its pieces, so in a word that is `joined` it counts as an `I`.
   */
  function convert(
    probabilities: Float32Array,
    before: Float32Array | undefined,
    joined: boolean,
    out: Float32Array,
  ): void {
    meanings.forEach(({ position, label }, column) => {
      const add = (positions: string, share = 1): void => {
        for (const one of positions) out[tags.idOf(one as "B", label)] += share * probabilities[column];
      };
      if (position === "O") out[tags.outside] += probabilities[column];
      else if (isBioes || position === "S") add(position);
      else if (position === "B" && !joined) add("BS");
      else {
        // In IO, IOB and IOE, an `I` or an `E` opens an entity if none of its label is open.
        add(position === "E" ? "E" : "IE");
        add(position === "E" ? "S" : "BS", Math.max(0, 1 - (before ? openAfter(before, label) : 0)));
      }
    });
    for (let tag = 0; tag < out.length; tag++) out[tag] = Math.log(out[tag] + LEAST);
  }

  return taggerOf({ engine: "transformers", scores: {} }, new Decoder(tags), async (windows) => {
    const logits = await logitsOf(windows);
    const scores = new Float32Array((logits.length / meanings.length) * tags.size);
    let word = 0;
    for (const { source, from, to } of windows) {
      let before: Float32Array | undefined;
      for (let token = from; token < to; token++, word++) {
        const probabilities = logits.subarray(word * meanings.length, (word + 1) * meanings.length);
        softmax(probabilities);
        convert(
          probabilities,
          before,
          isJoined(source, token),
          scores.subarray(word * tags.size, (word + 1) * tags.size),
        );
        before = probabilities;
      }
    }
    return scores;
  });
}
