import type { LanguageModel, Piece, Summarizer, TextGenerator } from "../../../shared/model.ts";
import type { AppContext } from "../../http/context.ts";
import { refusal } from "../../http/errors.ts";
import { type Continuation, generate, type Step, streamed, whole } from "../generation.ts";
import { type CompletionRequest, type InferenceRequest, listOf, samplingOf } from "./request.ts";

const tokenOf = ({ id, text, logProbability, special = false }: Piece): object => ({
  id,
  text,
  logprob: logProbability,
  special,
});

const textOf = ({ prompt, text }: Continuation, full: boolean): string => (full ? prompt + text : text);

function endingOf({ pieces }: Continuation): object {
  const { finish, special } = pieces[pieces.length - 1];
  const finish_reason = special ? "eos_token" : finish === "stop" ? "stop_sequence" : "length";
  return { finish_reason, generated_tokens: pieces.length };
}

const eventOf = ({ piece, continuation }: Step, full: boolean): object => ({
  index: continuation.pieces.length,
  token: tokenOf(piece),
  generated_text: piece.finish ? textOf(continuation, full) : null,
  details: piece.finish ? endingOf(continuation) : null,
});

/** Text generation and summarisation in the shape of Hugging Face's own servers. */
export async function generateTexts(
  c: AppContext,
  model: LanguageModel | Summarizer,
  prompts: readonly string[],
  request: InferenceRequest,
): Promise<Response> {
  const parameters = { ...request.parameters, ...request.parameters?.generate_parameters };
  const full = parameters.return_full_text ?? false;
  if (request.stream && prompts.length !== 1)
    throw refusal(422, '"stream" continues one text. Send "inputs" as a string.');
  const steps = generate(c, model, prompts, samplingOf(parameters));
  if (request.stream) return streamed(c, steps, (step) => eventOf(step, full));
  const resultOf = (one: Continuation): object => ({
    [model.task === "summarize" ? "summary_text" : "generated_text"]: textOf(one, full),
    details: parameters.details ? { ...endingOf(one), prefill: [], tokens: one.pieces.map(tokenOf) } : undefined,
  });
  return whole(c, steps, (all) => all.map(resultOf));
}

/** A prompt counts once, however many samples continue it. */
function usageOf(continuations: readonly Continuation[]): object {
  let [prompt_tokens, completion_tokens] = [0, 0];
  for (const { pieces } of continuations) {
    const { sample, promptTokens = 0 } = pieces[pieces.length - 1];
    if (sample === 0) prompt_tokens += promptTokens;
    completion_tokens += pieces.length;
  }
  return { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens };
}

/** The same in the shape of OpenAI's completions. */
export async function complete(c: AppContext, model: TextGenerator, request: CompletionRequest): Promise<Response> {
  const { prompt, max_tokens, max_new_tokens, n, echo, return_full_text, stream } = request;
  const full = echo ?? return_full_text ?? false;
  const options = samplingOf({
    ...request,
    max_new_tokens: max_tokens ?? max_new_tokens,
    num_return_sequences: n ?? request.num_return_sequences,
  });
  const steps = generate(c, model, listOf(prompt), options);
  const head = {
    id: `cmpl-${c.get("requestId")}`,
    object: "text_completion",
    created: Math.floor(Date.now() / 1000),
    model: c.get("served").summary.name,
  };
  const choiceOf = ({ index, pieces }: Continuation, text: string): object => ({
    index,
    text,
    logprobs: null,
    finish_reason: pieces.at(-1)?.finish ?? null,
  });
  if (!stream) {
    return whole(c, steps, (all) => ({
      ...head,
      choices: all.map((one) => choiceOf(one, textOf(one, full))),
      usage: usageOf(all),
    }));
  }

  // The JavaScript client streams from here, but hands each event to code that expects `token`. So it has both shapes.
  const finished: Continuation[] = [];
  const chunkOf = (step: Step): object => {
    const { piece, continuation } = step;
    if (piece.finish) finished.push(continuation);
    const text = continuation.pieces.length === 1 ? textOf(continuation, full) : piece.text;
    return { ...head, choices: [choiceOf(continuation, text)], ...eventOf(step, full) };
  };
  function* ending(): Generator<string> {
    if (request.stream_options?.include_usage) yield JSON.stringify({ ...head, choices: [], usage: usageOf(finished) });
    yield "[DONE]";
  }
  return streamed(c, steps, chunkOf, ending());
}
