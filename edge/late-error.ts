import type { AppContext } from "./context.ts";
import { explain } from "./errors.ts";
import { logFailure } from "./log.ts";

/** The JSON of an error that came after the reply's status was sent. */
export function lateError(c: AppContext, thrown: unknown): string {
  const { status, error } = explain(thrown, c.get("requestId"));
  if (status >= 500) logFailure(c, thrown);
  return JSON.stringify({ error });
}
