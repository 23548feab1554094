import { SpanletError } from "../../shared/errors.ts";
import { generatorOf, inTurn } from "../../shared/heads/language/generator.ts";
import { type Settled, settle } from "../../shared/heads/language/options.ts";
import { textOf } from "../../shared/input.ts";
import type { GenerateOptions, Piece, Summarizer } from "../../shared/model.ts";
import { sentenceEnds } from "../../shared/text/sentences.ts";
import { tokenize } from "../../shared/text/tokenizer.ts";
import { readSource, requireCache } from "./decoding.ts";
import { frameOf } from "./load.ts";
import type { Pretrained } from "./pretrained.ts";
import { endsOf } from "./search.ts";
import { write } from "./writing.ts";

/** For a model that names no length of its own. */
const USUAL_LENGTH = 128;
const LONGEST_SOURCE = 1024;

/** A text's pieces in parts of about one size, each at most `limit`. Only a longer sentence is itself cut. */
function partsOf(text: string, encode: Pretrained["encode"], limit: number): number[][] {
  const tokens = tokenize(text);
  const cuts = [0, ...sentenceEnds(text, tokens).map((token) => tokens.ends[token - 1])];
  const sentences = cuts.slice(1).map((end, i) => encode(text.slice(cuts[i], end)));
  const total = sentences.reduce((sum, { length }) => sum + length, 0);
  const size = total / Math.ceil(total / limit);
  const parts: number[][] = [];
  for (const sentence of sentences) {
    for (let at = 0; at < sentence.length; at += limit) {
      const pieces = sentence.slice(at, at + limit);
      const last = parts.at(-1);
      if (last && last.length < size && last.length + pieces.length <= limit) last.push(...pieces);
      else parts.push(pieces);
    }
  }
  return parts;
}

/** An encoder and a decoder, such as T5 or BART, with the prefix, lengths and beams that its makers chose. */
export function createSummarizer(pretrained: Pretrained): Summarizer {
  requireCache(pretrained);
  const { positions, encode } = pretrained;
  const config = { ...pretrained.generation, ...pretrained.config.task_specific_params?.summarization };
  const start = config.decoder_start_token_id ?? config.bos_token_id ?? 0;
  const [before, after] = frameOf(pretrained);
  const head = [...before, ...encode(config.prefix?.trimEnd() ?? "")];
  const limit = Math.min(LONGEST_SOURCE, positions) - head.length - after.length;

  function settled(options: GenerateOptions): Settled {
    const {
      temperature = 0,
      samples = 1,
      maxLength = config.max_length ?? USUAL_LENGTH,
      minLength = config.min_length,
    } = options;
    const beams = options.beams ?? (temperature > 0 ? 1 : Math.max(samples, config.num_beams ?? 1));
    const own = settle({ ...options, temperature, beams, minLength, maxLength }, 1);
    if (own.maxTokens < positions) return own;
    throw new SpanletError(`The model writes at most ${positions - 1} tokens. Ask for no more.`);
  }

  async function* summarize(source: readonly number[], options: Settled): AsyncGenerator<Piece> {
    const decoding = await readSource(pretrained, [...head, ...source, ...after], start);
    for await (const piece of write(pretrained, decoding, [start], config, options)) {
      yield piece.finish ? { ...piece, promptTokens: source.length } : piece;
    }
  }

  /** While a text is more than the model reads, the summaries of its parts take its place. */
  async function shortened(text: string): Promise<number[]> {
    const whole = encode((config.prefix ? " " : "") + text.trim());
    if (whole.length <= limit) return whole;
    const usual = settled({});
    // Any two parts in a row hold over half the limit, so a round leaves less than it took.
    const options = { ...usual, maxTokens: Math.min(usual.maxTokens, limit >> 2) };
    const summaries = await inTurn(partsOf(text, encode, limit), async (part) => {
      let summary = "";
      for await (const piece of summarize(part, options)) summary += piece.text;
      return summary.trim();
    });
    const joined = summaries.join(" ");
    if (encode(joined).length < whole.length) return shortened(joined);
    throw new SpanletError("The model's summaries are no shorter than the text. Send the text in smaller parts.");
  }

  const generator = generatorOf(async function* (text, given = {}) {
    const options = settled(given);
    if (text.trim() !== "") return yield* summarize(await shortened(text), options);
    for (let sample = 0; sample < options.samples; sample++) {
      yield { sample, id: endsOf(config)[0], text: "", logProbability: 0, finish: "stop", special: true };
    }
  });
  const predict: Summarizer["predict"] = async (input, options) => generator.generate(textOf(input), options);
  return {
    task: "summarize",
    labels: [],
    engine: "transformers",
    scores: {},
    ...generator,
    predict,
    predictMany: (inputs, options) => inTurn(inputs, (input) => predict(input, options)),
  };
}
