import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { SpanletError } from "../../shared/errors.ts";

/** An error to throw. Its message names the cause and the fix, and goes to the caller as `{"error": message}`. */
export const refusal = (status: ContentfulStatusCode, message: string): HTTPException =>
  new HTTPException(status, { message });

/** A caller's string, short enough to repeat in a message. */
export const quoted = (text: string): string => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);

export const noSuchModel = (name: string, names: readonly string[]): string =>
  `There is no model ${quoted(name)}. Use one of: ${names.join(", ")}.`;

/** The status and message for any error. What was not meant for the caller is kept from them. */
export function explain(error: unknown, requestId: string): { status: ContentfulStatusCode; error: string } {
  if (error instanceof HTTPException) return { status: error.status, error: error.message };
  if (error instanceof SpanletError) return { status: 422, error: error.message };
  return { status: 500, error: `The worker failed. Its log has the details, under request ${requestId}.` };
}
