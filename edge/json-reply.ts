import type { TypedResponse } from "hono";
import { stream } from "hono/streaming";
import type { AppContext } from "./context.ts";

const CHUNK = 1 << 15;

const isNested = (value: unknown): value is object => typeof value === "object" && value !== null;

/** As `JSON.stringify`, a piece at a time. Any iterable is written as an array. */
function* piecesOf(value: unknown): Generator<string> {
  if (isNested(value) && Symbol.iterator in value) {
    let before = "[";
    for (const item of value as Iterable<unknown>) {
      yield before;
      yield* piecesOf(item);
      before = ",";
    }
    yield before === "[" ? "[]" : "]";
  } else if (isNested(value) && Object.values(value).some(isNested)) {
    let before = "{";
    for (const [key, item] of Object.entries(value)) {
      if (item === undefined) continue;
      yield `${before}${JSON.stringify(key)}:`;
      yield* piecesOf(item);
      before = ",";
    }
    yield "}";
  } else yield JSON.stringify(value);
}

/** The next chunk, which is short only if it is the last. */
function take(pieces: Iterator<string>): string {
  let chunk = "";
  while (chunk.length < CHUNK) {
    const { done, value } = pieces.next();
    if (done) break;
    chunk += value;
  }
  return chunk;
}

/**
 * Answers with JSON that may be far larger than the request: 1 MB of text can have a million tokens, each an object.
 * A long reply is written as the client reads it, so it is never in memory whole, and nor is a generator's output.
 */
export function jsonReply<T>(c: AppContext, value: T): Response & TypedResponse<T, 200, "json"> {
  const pieces = piecesOf(value);
  const first = take(pieces);
  c.header("Content-Type", "application/json");
  const response =
    first.length < CHUNK
      ? c.body(first)
      : stream(c, async (body) => {
          for (let chunk = first; chunk !== "" && !body.aborted; chunk = take(pieces)) await body.write(chunk);
        });
  return response as Response & TypedResponse<T, 200, "json">;
}
