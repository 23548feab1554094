import { DEFAULTS } from "../../shared/heads/language/options.ts";
import type { GenerateOptions, Piece, TextGenerator } from "../../shared/model.ts";
import type { AppContext } from "../http/context.ts";
import { lateError } from "../http/failures.ts";
import { chunksOf, jsonReply } from "../http/json-reply.ts";
import { limitGeneration } from "../http/limits.ts";
import { MEMORY_PER_ITEM, reserveWork } from "../http/memory.ts";
import { EVENT_HEADERS, eventOf, JSON_HEADERS, streamReply } from "../http/stream.ts";

/** A generated token, with the state of its continuation so far. */
export interface Step {
  readonly piece: Piece;
  readonly continuation: Continuation;
}

export interface Continuation {
  /** The continuation's index: the samples of the first prompt come first, then those of the second. */
  readonly index: number;
  readonly prompt: string;
  readonly pieces: Piece[];
  text: string;
}

/** Generation never waits for anything, so without pauses it would hold up the isolate's other requests. */
const TOKENS_BETWEEN_PAUSES = 64;

const TOKENS_BETWEEN_SPACES = 256;

/** What a generation holds however short it is: the scores of the whole vocabulary, twice. */
const MEMORY_PER_GENERATION = 2 ** 18;

export const tokensAskedFor = ({ maxTokens, maxLength, samples = 1, beams = 1 }: GenerateOptions): number =>
  (maxTokens ?? maxLength ?? DEFAULTS.maxTokens) * Math.max(samples, beams);

/** Continues each prompt, within the request's limit. */
export async function* generate(
  c: AppContext,
  model: TextGenerator,
  prompts: readonly string[],
  options: GenerateOptions,
): AsyncGenerator<Step> {
  const tokens = prompts.length * tokensAskedFor(options);
  limitGeneration(c, tokens);
  if (tokens > 0) await reserveWork(c, MEMORY_PER_GENERATION + MEMORY_PER_ITEM * tokens);
  let count = 0;
  let index = 0;
  for (const prompt of prompts) {
    let continuation: Continuation | undefined;
    for await (const piece of model.pieces(prompt, options)) {
      continuation ??= { index: index++, prompt, pieces: [], text: "" };
      continuation.pieces.push(piece);
      continuation.text += piece.text;
      yield { piece, continuation };
      if (piece.finish) continuation = undefined;
      if (++count % TOKENS_BETWEEN_PAUSES === 0) await new Promise((resume) => setTimeout(resume));
    }
  }
}

/**
 * Answers with JSON once all is written. The runtime learns that a client has left only when a write fails, so a long
 * generation sends a space now and then, which JSON allows before a value.
 */
export async function whole(
  c: AppContext,
  steps: AsyncGenerator<Step>,
  replyOf: (continuations: Continuation[]) => unknown,
): Promise<Response> {
  const continuations: Continuation[] = [];
  async function goesOn(): Promise<boolean> {
    for (let count = 0; count <= TOKENS_BETWEEN_SPACES; count++) {
      const { done, value } = await steps.next();
      if (done) return false;
      if (value.piece.finish) continuations.push(value.continuation);
    }
    return true;
  }
  async function* rest(): AsyncGenerator<string> {
    try {
      while (await goesOn()) yield " ";
    } catch (thrown) {
      return yield lateError(c, thrown);
    }
    yield* chunksOf(replyOf(continuations));
  }
  return (await goesOn()) ? streamReply(c, rest(), JSON_HEADERS) : jsonReply(c, replyOf(continuations));
}

/** Sends each step as a server-sent event. The first is taken before the reply begins, so bad options still get a 4xx. */
export async function streamed(
  c: AppContext,
  steps: AsyncGenerator<Step>,
  dataOf: (step: Step) => object,
  lastEvents: Iterable<string> = [],
): Promise<Response> {
  const first = await steps.next();
  async function* events(): AsyncGenerator<string> {
    try {
      if (!first.done) yield eventOf(JSON.stringify(dataOf(first.value)));
      for await (const step of steps) yield eventOf(JSON.stringify(dataOf(step)));
      for (const data of lastEvents) yield eventOf(data);
    } catch (thrown) {
      yield eventOf(lateError(c, thrown));
    }
  }
  return streamReply(c, events(), EVENT_HEADERS);
}
