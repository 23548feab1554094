/**
 * A mistake that the user can fix: bad input, a bad file or a bad setting. Its message names the cause and the fix, and
 * is shown as it is: the CLI exits 2 with no stack trace, and the worker answers 4xx.
 */
export class SpanletError extends Error {
  override name = "SpanletError";
}
