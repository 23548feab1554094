import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { AppContext, AppEnv } from "../context.ts";
import { refusal } from "../errors.ts";

/** Refuses a body by its stated length, or a chunked one as soon as too much of it has come. */
export const limitBody: MiddlewareHandler<AppEnv> = (c, next) => {
  const maxSize = c.get("settings").limits.body_bytes;
  const onError = (): never => {
    throw refusal(413, `The body is over the limit of ${maxSize} bytes. Send the text in several requests.`);
  };
  return bodyLimit({ maxSize, onError })(c, next);
};

export function limitTexts(c: AppContext, count: number): void {
  const most = c.get("settings").limits.texts;
  if (count > most) throw refusal(422, `The request has ${count} texts. Send at most ${most} at a time.`);
}

export function limitGeneration(c: AppContext, tokens: number): void {
  const most = c.get("settings").limits.generated_tokens;
  if (tokens <= most) return;
  throw refusal(422, `The request asks for ${tokens} tokens, over all its texts and samples. Ask for at most ${most}.`);
}

/** How many times the largest body a reply may spend on copies of the request's text. */
const COPIES = 16;

export function limitCopies(c: AppContext, characters: number): void {
  const most = COPIES * c.get("settings").limits.body_bytes;
  if (characters <= most) return;
  throw refusal(
    422,
    `The reply would repeat ${characters} characters, and at most ${most} are allowed. Ask for fewer fills.`,
  );
}
