import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { AppContext } from "./context.ts";
import { explain } from "./errors.ts";
import { logFailure } from "./log.ts";

interface Reported {
  readonly status: ContentfulStatusCode;
  readonly body: object;
}

/** Hugging Face's clients need an error to be a string, and OpenAI's, which share a route with them, an object. */
function bodyOf(c: AppContext, status: number, message: string): object {
  if (!c.req.header("User-Agent")?.includes("OpenAI/")) return { error: message };
  return { error: { message, type: status < 500 ? "invalid_request_error" : "server_error", param: null, code: null } };
}

/** What the caller is told of an error. One that is not the caller's fault is logged too. */
export function reported(c: AppContext, thrown: unknown): Reported {
  const { status, error } = explain(thrown, c.get("requestId"));
  if (status >= 500) logFailure(c, thrown);
  return { status, body: bodyOf(c, status, error) };
}

/** The JSON of an error that came after the reply's status was sent. */
export const lateError = (c: AppContext, thrown: unknown): string => JSON.stringify(reported(c, thrown).body);
