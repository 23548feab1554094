import { join } from "node:path";
import { SpanletError } from "../../shared/errors.ts";
import type { Model } from "../../shared/model.ts";
import { readWhole } from "../system/files.ts";

/** How a model's makers ask for it to write. Lengths count the piece that a decoder starts from. */
export interface GenerationConfig {
  readonly bos_token_id?: number;
  readonly eos_token_id?: number | number[];
  readonly decoder_start_token_id?: number;
  readonly forced_bos_token_id?: number;
  readonly forced_eos_token_id?: number;
  readonly min_length?: number;
  readonly max_length?: number;
  readonly num_beams?: number;
  readonly length_penalty?: number;
  readonly early_stopping?: boolean | "never";
  readonly no_repeat_ngram_size?: number;
  readonly prefix?: string;
}

/** A model's `config.json`. */
export interface Config extends GenerationConfig {
  readonly architectures?: string[];
  readonly model_type?: string;
  readonly is_encoder_decoder?: boolean;
  readonly id2label?: Record<string, string>;
  readonly problem_type?: string;
  readonly hidden_size?: number;
  readonly vocab_size?: number;
  readonly dim?: number;
  readonly n_positions?: number;
  readonly max_position_embeddings?: number;
  readonly task_specific_params?: { readonly summarization?: GenerationConfig };
}

/** `where` is what an error calls the file. A null counts as a setting left out. */
export function parseConfig(text: string, where: string): Config {
  try {
    return { ...JSON.parse(text, (_, value) => value ?? undefined) };
  } catch {
    throw new SpanletError(`${where} is not valid JSON. Export or download the model again.`);
  }
}

export async function readConfig(folder: string, file = "config.json"): Promise<Config> {
  return parseConfig(String(await readWhole(join(folder, file))), join(folder, file));
}

interface Pipeline {
  readonly task: Model["task"];
  /** How the architecture's name ends. */
  readonly ending: RegExp;
  /** The library's class for it. */
  readonly head: `AutoModel${string}`;
  /** What Hugging Face's exporter calls it. */
  readonly exported: string;
}

const pipeline = (task: Model["task"], ending: RegExp, head: string, exported: string): Pipeline => ({
  task,
  ending,
  head: `AutoModelFor${head}`,
  exported,
});

const PIPELINES = [
  pipeline("ner", /ForTokenClassification$/, "TokenClassification", "token-classification"),
  pipeline("classify", /ForSequenceClassification$/, "SequenceClassification", "text-classification"),
  pipeline("fill-mask", /ForMaskedLM$/, "MaskedLM", "fill-mask"),
  pipeline("qa", /ForQuestionAnswering$/, "QuestionAnswering", "question-answering"),
  pipeline("summarize", /(?<!Whisper)ForConditionalGeneration$/, "Seq2SeqLM", "text2text-generation-with-past"),
  pipeline("lm", /(ForCausalLM|LMHeadModel)$/, "CausalLM", "text-generation-with-past"),
];

export const findPipeline = ({ architectures, is_encoder_decoder }: Config): Pipeline | undefined =>
  PIPELINES.find(
    ({ task, ending }) => ending.test(architectures?.[0] ?? "") && (task !== "summarize" || is_encoder_decoder),
  );

export function pipelineOf(name: string, config: Config): Pipeline {
  const found = findPipeline(config);
  if (found) return found;
  throw new SpanletError(
    `${name} has the architecture ${JSON.stringify(config.architectures?.[0] ?? "")}, which Spanlet cannot run. Choose a ` +
      "model trained for token or text classification, fill-mask, question answering, summarisation or text generation.",
  );
}
