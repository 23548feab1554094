// A tokenizer's two files, as tensors, so that they travel with the weights.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { TRANSFORMER } from "../../shared/encoder/transformer.ts";
import { SpanletError } from "../../shared/errors.ts";
import { store, type Tensors } from "../../shared/onnx/tensor.ts";
import { readWhole } from "../system/files.ts";
import { readConfig } from "./config.ts";
import type { Library, Tokenizer } from "./library.ts";

export const TOKENIZER_FILES = ["tokenizer.json", "tokenizer_config.json"];
const [DEFINITION, SETTINGS] = TOKENIZER_FILES;
const VOCABULARY = "vocab.txt";

/** What Python's tokenizer classes assume, and so their files leave out. */
const SPECIAL = {
  bert: { unk_token: "[UNK]", pad_token: "[PAD]", cls_token: "[CLS]", sep_token: "[SEP]", mask_token: "[MASK]" },
  roberta: { unk_token: "<unk>", pad_token: "<pad>", cls_token: "<s>", sep_token: "</s>", mask_token: "<mask>" },
};

interface Settings {
  readonly do_lower_case?: boolean;
  readonly strip_accents?: boolean;
  readonly tokenize_chinese_chars?: boolean;
  /** Such a tokenizer cuts words by a program of its own, as those for Japanese do. */
  readonly word_tokenizer_type?: string;
}

/** Those of a model's files that its tokenizer is read from, or nothing if they are not enough. */
export function tokenizerFilesAmong(files: readonly string[], isBert: boolean): string[] | undefined {
  const main = [DEFINITION, ...(isBert ? [VOCABULARY] : [])].find((file) => files.includes(file));
  return main === undefined ? undefined : [main, ...files.filter((file) => file === SETTINGS)];
}

/** The definition of BERT's tokenizer, for the many models that were saved with only a list of pieces. */
function wordPieceOf(list: string, settings: Settings): object {
  const { do_lower_case: lowercase = true, strip_accents = null, tokenize_chinese_chars = true } = settings;
  const vocab = Object.fromEntries(
    list
      .replace(/\r?\n$/, "")
      .split(/\r?\n/)
      .map((piece, id) => [piece, id]),
  );
  const { unk_token, cls_token, sep_token } = SPECIAL.bert;
  return {
    added_tokens: Object.values(SPECIAL.bert)
      .filter((content) => content in vocab)
      .map((content) => ({ id: vocab[content], content, special: true, normalized: false })),
    normalizer: {
      type: "BertNormalizer",
      clean_text: true,
      handle_chinese_chars: tokenize_chinese_chars,
      strip_accents,
      lowercase,
    },
    pre_tokenizer: { type: "BertPreTokenizer" },
    model: { type: "WordPiece", vocab, unk_token, continuing_subword_prefix: "##", max_input_chars_per_word: 100 },
    post_processor: { type: "BertProcessing", cls: [cls_token, vocab[cls_token]], sep: [sep_token, vocab[sep_token]] },
    decoder: { type: "WordPiece", prefix: "##", cleanup: true },
  };
}

export async function readTokenizer(folder: string, isBert: boolean): Promise<Tensors> {
  const [definition, settingsPath, list] = [DEFINITION, SETTINGS, VOCABULARY].map((file) => join(folder, file));
  const given = existsSync(settingsPath) ? await readConfig(folder, SETTINGS) : {};
  const settings = { ...SPECIAL[isBert ? "bert" : "roberta"], ...given } as Settings;
  if (settings.word_tokenizer_type && !existsSync(definition)) {
    throw new SpanletError(
      `${folder} needs a tokenizer that runs only in Python. Choose a model that has a ${DEFINITION}.`,
    );
  }
  const json = (value: object): Uint8Array => Buffer.from(JSON.stringify(value));
  const files = {
    [DEFINITION]: existsSync(definition)
      ? await readWhole(definition)
      : json(wordPieceOf(String(await readWhole(list)), settings)),
    [SETTINGS]: json(settings),
  };
  return Object.fromEntries(
    Object.entries(files).map(([file, bytes]) => [TRANSFORMER + file, store("uint8", bytes, [bytes.length])]),
  );
}

export function tokenizerOf({ PreTrainedTokenizer }: Library, tensors: Tensors): Tokenizer {
  const read = (file: string): object => JSON.parse(new TextDecoder().decode(tensors[TRANSFORMER + file].bytes));
  return new PreTrainedTokenizer(read(DEFINITION), read(SETTINGS));
}
