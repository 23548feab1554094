import { PIECE_KEYS } from "../../shared/embedder/embedder.ts";
import type { FeatureName } from "../../shared/embedder/features.ts";
import type { Featurizer } from "../../shared/embedder/featurizer.ts";
import type { Batch } from "../../shared/network/batch.ts";
import type { Random } from "../../shared/random.ts";
import type { Lexicon } from "./lexicon.ts";
import type { Passage } from "./passage.ts";

/** The ways in which a passage is shown: as written, then the two of case augmentation. */
export const CASINGS: readonly ((token: string) => string)[] = [
  (token) => token,
  (token) => token.toLowerCase(),
  (token) => token.toUpperCase(),
];

/** Features that all but name the word. Word dropout hides them together, or the network would just use the rest. */
export const IDENTIFYING: ReadonlySet<FeatureName> = new Set(["word", "prefix3", "prefix5", "suffix3", "suffix4"]);

/** How often a word's vector is hidden too, as a share of the word dropout. It teaches what to do with unknown words. */
const UNKNOWN_SHARE = 0.1;

/** A phone's keyboard adds some capitals to what is typed in lower case: after these marks, and to the English "I". */
const AUTOMATIC_CAPITALS = { share: 0.5, after: /^[.!?]+$/, of: /^I(?:['’]|$)/ };

export interface Noise {
  readonly wordDropout: number;
  readonly caseAugmentation: number;
}

/** Returns what turns passages into a batch of ids, with word dropout and case augmentation. */
export function noisyFeaturizer(
  lexicon: Lexicon,
  featurizer: Featurizer,
  { wordDropout, caseAugmentation }: Noise,
): (passages: readonly Passage[], random: Random) => Batch {
  const { slots, features, bags } = featurizer.spec;
  const byCasing = CASINGS.map((recase) => {
    const ids = new Int32Array(lexicon.entries.length * slots);
    lexicon.entries.map(recase).forEach((token, entry) => void featurizer.write(token, 0, token.length, ids, entry));
    return ids;
  });
  // The draw below which each slot is hidden. Pieces spell the whole word, so they go with its vector.
  const thresholds = new Float32Array(slots).fill(wordDropout * UNKNOWN_SHARE);
  for (const { offset } of bags.filter(({ keys }) => keys !== PIECE_KEYS)) {
    for (const [i, name] of features.entries()) thresholds[offset + i] = IDENTIFYING.has(name) ? wordDropout : 0;
  }
  const [opens, keepsCapital] = [AUTOMATIC_CAPITALS.after, AUTOMATIC_CAPITALS.of].map((pattern) =>
    lexicon.entries.map((token) => pattern.test(token)),
  );
  const [written, lower] = byCasing;

  return (passages, random) => {
    const lengths = Int32Array.from(passages, ({ tokens }) => tokens.length);
    const ids = new Int32Array(lengths.reduce((sum, length) => sum + length, 0) * slots);
    let index = 0;
    for (const { tokens } of passages) {
      const casing = byCasing[random.float() < caseAugmentation ? 1 + random.below(CASINGS.length - 1) : 0];
      const onPhone = casing === lower && random.float() < AUTOMATIC_CAPITALS.share;
      let first = true;
      for (const { entry, gap } of tokens) {
        const from = onPhone && (first || keepsCapital[entry]) ? written : casing;
        first = opens[entry];
        const draw = random.float();
        for (let slot = 0; slot < slots; slot++)
          if (draw >= thresholds[slot]) ids[index * slots + slot] = from[entry * slots + slot];
        featurizer.writeGap(gap, ids, index++);
      }
    }
    return { lengths, ids };
  };
}
