import { expandIPv6 } from "hono/utils/ipaddr";
import { hashOf } from "../../shared/hashing/hash.ts";
import type { ServedModel } from "../catalog.ts";
import type { AppContext } from "../http/context.ts";
import { refusal } from "../http/errors.ts";
import type { RateLimiter } from "../http/settings.ts";

/** The binding does not say when its period ends. This is the longest that it can have. */
const LONGEST_PERIOD = 60;

/** One subscriber has a whole /64 of IPv6 addresses, so those count as one. */
export const networkOf = (address: string): string =>
  address.includes(":") ? expandIPv6(address).split(":", 4).join(":") : address;

/**
 * Workers that are deployed from one `wrangler.toml` have the same rate-limit namespaces, and a worker cannot read its
 * own name. So each counts under the names of its models.
 */
export function scopeOf(models: readonly ServedModel[]): string {
  const names = models.map(({ summary }) => summary.name).sort();
  return `${(hashOf(0, new TextEncoder().encode(names.join())) >>> 0).toString(36)}:`;
}

/** Counts a request against `key`, and refuses one too many. */
export async function spend(c: AppContext, limiter: RateLimiter, key: string): Promise<void> {
  if ((await limiter.limit({ key })).success) return;
  c.header("Retry-After", String(LONGEST_PERIOD));
  throw refusal(429, `Too many requests. Wait ${LONGEST_PERIOD} seconds, or send several texts in each request.`);
}
