// Every feature, with each interface that has it.

import { MASK } from "../../../shared/heads/language/fill-mask.ts";
import { dataInputs, type Inputs, textInputs } from "./inputs.ts";
import { dataCommand, http, type Interface, library, modelCommand } from "./interfaces.ts";
import type { Language } from "./languages.ts";
import type { ModelName } from "./models.ts";

export interface Feature {
  inputs(language: Language): Promise<Inputs>;
  /** The one language that it is timed in, if not all. */
  readonly language?: Language;
  readonly interfaces: Readonly<Record<string, Interface>>;
}

const everywhere = (model: ModelName): Feature["interfaces"] => ({
  http: http(model, model === "writer" ? { seed: 1 } : {}),
  library: library("each", model),
  cli: modelCommand("predict", model, "--seed", "1"),
});

/** A language model's answer takes as long as a page of tagging, so it gets fewer of the short inputs. */
const forWriter = (change: (text: string) => string) => async (language: Language) => {
  const entries = Object.entries(await textInputs(language));
  return Object.fromEntries(entries.map(([size, texts]) => [size, texts.slice(0, 5).map(change)])) as never;
};

/** Reading is so quick that V8 needs more of it to finish compiling. */
async function forReading(language: Language): Promise<Inputs> {
  const inputs = await dataInputs(language);
  return { ...inputs, warm: new Array(20).fill(inputs.warm[0]) };
}

const masked = (text: string): string => `${text.slice(0, text.length >> 1)} ${MASK} ${text.slice(text.length >> 1)}`;

const ONE_EPOCH = ["--epochs", "1", "--threads", "1", "--backend", "wasm", "--max-drop", "100", "--keep-rare-words"];

export const FEATURES: Readonly<Record<string, Feature>> = {
  ner: { inputs: textInputs, interfaces: everywhere("tagger") },
  rules: { inputs: textInputs, interfaces: everywhere("ruled") },
  redaction: {
    inputs: textInputs,
    interfaces: {
      http: http("tagger", { redact: true }),
      library: library("redact", "tagger"),
      cli: modelCommand("redact", "tagger"),
    },
  },
  "personal-data": {
    inputs: textInputs,
    language: "en",
    interfaces: {
      http: http("pii", { redact: true, placeholders: "numbered" }),
      library: library("redact", "pii", { placeholders: "numbered" }),
      cli: modelCommand("redact", "pii", "--placeholders", "numbered"),
    },
  },
  "both-heads": { inputs: textInputs, language: "en", interfaces: everywhere("both") },
  abstaining: {
    inputs: textInputs,
    language: "en",
    interfaces: {
      http: http("both", { abstain: true }),
      library: library("each", "both", { abstain: true }),
      cli: modelCommand("predict", "both", "--abstain"),
    },
  },
  nested: { inputs: textInputs, language: "ru", interfaces: everywhere("nested") },
  classification: { inputs: textInputs, interfaces: everywhere("classifier") },
  generation: { inputs: forWriter(String), interfaces: everywhere("writer") },
  "fill-mask": { inputs: forWriter(masked), interfaces: everywhere("writer") },
  reading: {
    inputs: forReading,
    interfaces: { library: library("reading"), cli: dataCommand((train, dev) => ["convert", train, dev]) },
  },
  checking: {
    inputs: forReading,
    interfaces: { library: library("checking"), cli: dataCommand((train, dev) => ["check", train, "--dev", dev]) },
  },
  training: {
    inputs: dataInputs,
    interfaces: {
      library: library("training"),
      cli: dataCommand((train, dev) => ["train", train, "--dev", dev, "--out", `${train}.onnx`, ...ONE_EPOCH]),
    },
  },
};
