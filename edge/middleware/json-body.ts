import type { MiddlewareHandler } from "hono";
import type * as z from "zod/mini";
import { limitedBody } from "../http/body.ts";
import type { AppEnv } from "../http/context.ts";
import { refusal } from "../http/errors.ts";
import { MEMORY_PER_BODY_BYTE, reserveWork } from "../http/memory.ts";
import { describeIssue } from "./issues.ts";

const EXAMPLE = 'Send a JSON object in UTF-8, such as {"text": "Anna lives in Oslo"}.';

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Without `abortEarly`, a list of half a million wrong items would make as many issues. */
const PARSING = { reportInput: true, abortEarly: true };

function jsonOf(bytes: ArrayBuffer | Uint8Array): unknown {
  try {
    return JSON.parse(utf8.decode(bytes));
  } catch (error) {
    throw refusal(400, `The body is not valid JSON: ${(error as Error).message.replace(/\.$/, "")}. ${EXAMPLE}`);
  }
}

type Body<Schema extends z.ZodMiniType> = { in: { json: z.input<Schema> }; out: { json: z.output<Schema> } };

/**
 * Checks the body against a schema, for `c.req.valid("json")` and for the typed client. Unlike Hono's validator it
 * reads JSON whatever the content type, since `curl -d` calls every body a form. `isPlain` passes the usual body
 * without the schema, which takes milliseconds to build.
 */
export function jsonBody<Schema extends z.ZodMiniType<object>>(
  schema: Schema,
  isPlain?: (body: unknown) => body is z.output<Schema>,
): MiddlewareHandler<AppEnv, string, Body<Schema>> {
  function checked(body: unknown): object {
    const result = schema.safeParse(body, PARSING);
    if (!result.success) throw refusal(422, describeIssue(result.error.issues[0]));
    return result.data;
  }
  return async (c, next) => {
    const bytes = await limitedBody(c);
    const room = reserveWork(c, MEMORY_PER_BODY_BYTE * bytes.byteLength);
    if (room) await room;
    const body = jsonOf(bytes);
    c.req.addValidatedData("json", isPlain?.(body) ? body : checked(body));
    return next();
  };
}
