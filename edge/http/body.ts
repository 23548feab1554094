import type { AppContext } from "./context.ts";
import { refusal } from "./errors.ts";
import type { Lease } from "./lease.ts";
import { reserve } from "./memory.ts";

type Reader = ReadableStreamDefaultReader<Uint8Array>;

/** A body up to this long is read without reserving memory for it. */
export const SMALL_BODY = 2 ** 14;

/** How long, and for how many more bytes, the end of a refused body is waited for. */
const GRACE = { ms: 1000, bytes: 2 ** 25 };

const cancel = (reader: Reader): Promise<void> => reader.cancel().catch(() => {});

/**
 * Hono's `bodyLimit` would leave the rest of a long body unread. workerd then drops the connection, and the next
 * request on it fails: under `wrangler dev`, with a 503.
 */
async function skipRest(reader: Reader): Promise<void> {
  const timer = setTimeout(() => cancel(reader), GRACE.ms);
  try {
    for (let size = 0; size < GRACE.bytes; ) {
      const { done, value } = await reader.read();
      if (done) return;
      size += value.length;
    }
  } catch {
    // The answer is the same however the body ends.
  } finally {
    clearTimeout(timer);
  }
}

/** Reads a body to its end and keeps nothing, for a client that reads no reply until it has sent all of its request. */
export const discardBody = async ({ req }: AppContext): Promise<void> =>
  req.raw.body?.pipeTo(new WritableStream()).catch(() => {});

function brokeOff(): never {
  throw refusal(400, "The body broke off before its end. Send it again.");
}

const tooLong = (most: number): Error =>
  refusal(413, `The body is over the limit of ${most} bytes. Send the text in several requests.`);

/** Reads a body of up to `most` bytes. Past `SMALL_BODY`, the rest stays in the network until there is room for it. */
async function readInChunks(c: AppContext, reader: Reader, most: number): Promise<Uint8Array> {
  let bytes = new Uint8Array();
  let lease: Lease | undefined;
  let hasStalled = false;
  for (let size = 0; ; ) {
    lease?.awaitClient(() => {
      hasStalled = true;
      cancel(reader);
    });
    const { done, value } = await reader.read().catch(brokeOff);
    lease?.resume();
    if (hasStalled) brokeOff();
    if (done) return bytes.subarray(0, size);
    const total = size + value.length;
    if (total > most) throw tooLong(most);
    if (total > SMALL_BODY) lease ??= await reserve(c, "bodies", most);
    if (total > bytes.length) {
      const grown = new Uint8Array(Math.min(most, size + total));
      grown.set(bytes);
      bytes = grown;
    }
    bytes.set(value, size);
    size = total;
  }
}

/** The request's body. One that is too long is refused by its stated length, or else once too much of it has come. */
export function limitedBody(c: AppContext): Promise<ArrayBuffer | Uint8Array> {
  const { raw } = c.req;
  const limit = c.get("settings").limits.body_bytes;
  const header = raw.headers.has("Transfer-Encoding") ? null : raw.headers.get("Content-Length");
  const stated = header === null ? undefined : Number(header);
  if (stated !== undefined && stated > limit) throw tooLong(limit);
  if ((stated !== undefined && stated <= SMALL_BODY) || !raw.body) return raw.arrayBuffer().catch(brokeOff);
  const reader = raw.body.getReader();
  return readInChunks(c, reader, stated || limit).catch(async (error: unknown) => {
    await skipRest(reader);
    throw error;
  });
}
