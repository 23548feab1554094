import { carryShape } from "../../encoder/recurrent.ts";
import { softmax } from "../../kernels/softmax.ts";
import type { Piece } from "../../model.ts";
import { sizeOf } from "../../onnx/tensor.ts";
import { Random } from "../../random.ts";
import type { Tokenized } from "../../text/tokenizer.ts";
import { windowsOf } from "../../text/windows.ts";
import type { Settled } from "./options.ts";
import type { LanguageRuntime } from "./runtime.ts";
import { sample } from "./sampling.ts";
import { cut, LINE_END } from "./units.ts";
import { UNKNOWN } from "./vocabulary.ts";
import { Writer } from "./writer.ts";

/** Where the forward stack stands after a prompt, and its scores for the next token. */
export interface Primed {
  readonly prompt: string;
  /** In tokens. */
  readonly length: number;
  readonly last: number;
  readonly carry: Float32Array;
  readonly scores: Float32Array;
}

/** Moves `carry` over all of a text's tokens, and returns the scores after the last. */
async function advance(
  { logits, encoder }: LanguageRuntime,
  source: Tokenized,
  carry: Float32Array,
): Promise<Float32Array> {
  let scores: Float32Array = new Float32Array();
  for (const window of windowsOf(source, 0, source.tokens.starts.length, 0)) {
    const reads = Int32Array.of((window.to - window.from - 1) * encoder.directions);
    scores = await logits([window], { reads, carry });
  }
  return scores;
}

export async function prime(runtime: LanguageRuntime, prompt: string): Promise<Primed> {
  const source = cut(LINE_END + prompt, runtime.unit);
  const carry = new Float32Array(sizeOf(carryShape(runtime.encoder, 1)));
  const length = source.tokens.starts.length - 1;
  return {
    prompt,
    length,
    last: runtime.vocabulary.idAt(source, length),
    carry,
    scores: await advance(runtime, source, carry),
  };
}

/** Writes continuation number `index` of a prompt. Each token costs one step of the network. */
export async function* write(
  runtime: LanguageRuntime,
  primed: Primed,
  options: Settled,
  index: number,
): AsyncGenerator<Piece> {
  const { vocabulary } = runtime;
  const writer = new Writer(primed.prompt, vocabulary.spacing[primed.last], options.stop, runtime.unit !== "character");
  const random = new Random(options.seed, index);
  const carry = primed.carry.slice();
  let scores: Float32Array = primed.scores.slice();
  for (let count = 1; ; count++) {
    scores[UNKNOWN] = Number.NEGATIVE_INFINITY;
    const id = sample(scores, options, random);
    const logProbability = scores[id] - softmax(scores);
    const token = vocabulary.textOf(id);
    const text = writer.add(token, vocabulary.spacing[id]);
    if (writer.stopped || count === options.maxTokens) {
      yield {
        sample: index,
        id,
        text: text + writer.rest(),
        logProbability,
        promptTokens: primed.length,
        finish: writer.stopped ? "stop" : "length",
      };
      return;
    }
    yield { sample: index, id, text, logProbability };
    scores = await advance(runtime, { text: token, tokens: { starts: [0], ends: [token.length] } }, carry);
  }
}
