// The defaults of fine-tuning a transformer. They were chosen on the dev data of banking77 and CrossNER.

import { sum } from "d3-array";
import type { TransformerShape } from "../../shared/encoder/transformer.ts";
import { SpanletError } from "../../shared/errors.ts";
import type { ModelFile } from "../../shared/file/model-file.ts";
import { clamp, type Schedule } from "./defaults.ts";
import { kebab } from "./kebab.ts";
import type { Settings } from "./schema.ts";

/** The transformer is the whole encoder, and reads the text as it is. */
const NO_RECURRENT_NETWORK = {
  layers: 0,
  embedding: 0,
  features: [],
  vectors: "none",
  caseAugmentation: 0,
};

const IDLE: readonly (keyof Settings)[] = [
  ...(Object.keys(NO_RECURRENT_NETWORK) as (keyof Settings)[]),
  ...(["size", "cell", "hidden", "directions", "maxFeatures", "maxPieces", "maxVectors", "vectorWidth"] as const),
  ...(["encoderRate", "featureRate", "joining"] as const),
];

/** The heads start from nothing, so they learn at this rate whatever the encoder's is. */
const HEAD_RATE = 0.002;

/** Refuses the settings that cannot go with fine-tuning. `earlier` is the model of `--from`. */
export function checkFineTuning(settings: Settings, earlier: ModelFile | undefined): void {
  if (earlier && !earlier.manifest.embedder.transformer?.tuned) {
    throw new SpanletError(
      `--fine-tune cannot go with --from ${earlier.name}, which was not fine-tuned. Use --transformer.`,
    );
  }
  if (!earlier && !settings.transformer) {
    throw new SpanletError(
      "--fine-tune needs an encoder. Add one, such as --transformer hf:sentence-transformers/all-MiniLM-L6-v2.",
    );
  }
  if (settings.wordDropout && typeof settings.fineTune === "number") {
    throw new SpanletError(
      "--word-dropout needs --fine-tune all, since frozen layers read each text only once. Leave it out.",
    );
  }
  const idle = IDLE.find((key) => settings[key] !== undefined);
  if (idle) throw new SpanletError(`--${kebab(idle)} has no effect on a transformer that is fine-tuned. Leave it out.`);
}

/** What differs from a task's defaults. A wider encoder, or more of its layers, wants a lower rate. */
export function fineTuningDefaults(
  { learningRate: given }: Settings,
  { width, layers }: TransformerShape,
  frozenLayers = 0,
) {
  const rate = 1e-4 * Math.min(1, (768 / width) ** 2) * Math.min(2, Math.sqrt(layers / (layers - frozenLayers)));
  const learningRate = given ?? Number(rate.toPrecision(2));
  const regularisation = { weightDecay: 0.01, dropout: 0.1, embeddingDropout: 0.1, wordDropout: 0 };
  return { ...NO_RECURRENT_NETWORK, ...regularisation, learningRate, headRate: HEAD_RATE / learningRate, warmUp: 0.1 };
}

/** Few examples need many epochs, since a transformer takes a few hundred steps to settle. `lengths` are in pieces. */
export function fineTuningSchedule(given: Partial<Schedule>, lengths: readonly number[], cores: number): Schedule {
  const pieces = sum(lengths);
  const batchSize = given.batchSize ?? clamp((clamp(pieces / 100, 250, 800) * lengths.length) / pieces, 2, 32);
  const steps = Math.ceil(lengths.length / batchSize);
  const epochs = given.epochs ?? clamp(400 / steps, 3, clamp(200 / steps, 10, 30));
  return {
    epochs,
    batchSize,
    patience: given.patience ?? epochs,
    // Each thread has its own copy of the weights and of the optimiser, and updates all of it.
    threads: given.threads ?? clamp(Math.floor((batchSize * pieces) / lengths.length / 120), 1, Math.min(4, cores)),
  };
}
