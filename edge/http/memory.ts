// Admission control. All the requests in an isolate share its memory, so each reserves what it may need, or waits.

import type { AppContext } from "./context.ts";
import { refusal } from "./errors.ts";
import { Lease, type Pool } from "./lease.ts";

/** Bytes of memory for each byte of the worst body, in which every byte is a token and every other token an entity. */
export const MEMORY_PER_BODY_BYTE = 56;

/** A request that needs no more than this is not counted, so it never waits. */
const UNCOUNTED = 2 ** 17;

/** Room for short requests and generations beside one of the largest. */
const HEADROOM = 2 ** 22;

/** How many of the largest bodies may be arriving, or waiting for their turn. */
const BUFFERED_BODIES = 4;

const RETRY_SECONDS = 10;

/** The size of each pool, in a worker that works on `bytes` of bodies at a time. */
export const poolSizes = (bytes: number): Record<Pool, number> => ({
  bodies: BUFFERED_BODIES * bytes,
  work: MEMORY_PER_BODY_BYTE * bytes + HEADROOM,
});

/** Waits until a pool has room, and adds that to the request's lease, which lasts until the reply is sent. */
export async function reserve(c: AppContext, pool: Pool, bytes: number): Promise<Lease> {
  const lease = c.get("lease") ?? new Lease();
  c.set("lease", lease);
  if (await lease.acquire(pool, bytes, poolSizes(c.get("settings").limits.in_flight_bytes)[pool])) return lease;
  c.header("Retry-After", String(RETRY_SECONDS));
  throw refusal(429, `The worker is busy with other long requests. Try again in ${RETRY_SECONDS} seconds.`);
}

/** Reserves the memory that answering takes, if that is enough to count. */
export const reserveWork = (c: AppContext, bytes: number): Promise<Lease> | undefined =>
  bytes > UNCOUNTED ? reserve(c, "work", bytes) : undefined;

/** An upper bound on a label with its score, or on a generated token, until it is sent. */
export const MEMORY_PER_ITEM = 200;

/** Reserves room for the score of every class for so many texts, if the request's model has classes. */
export function reserveScores(c: AppContext, texts: number): Promise<Lease> | undefined {
  const { task, labels, classes = task === "classify" ? labels : [] } = c.get("served").summary;
  return reserveWork(c, MEMORY_PER_ITEM * texts * classes.length);
}
