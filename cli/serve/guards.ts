// The rate limit that Cloudflare gives the worker, and the check that keeps a server without keys on loopback.

import { BlockList, isIP } from "node:net";
import type { RateLimiter } from "../../edge/http/settings.ts";

const MINUTE = 60_000;
/** Callers beyond this many in one minute share a count, so that memory is bounded. */
const MOST_CALLERS = 100_000;

/** Allows each key so many requests in each minute. */
export function perMinute(most: number): RateLimiter {
  const counts = new Map<string, number>();
  let began = 0;
  return {
    async limit({ key }) {
      if (Date.now() - began >= MINUTE) {
        began = Date.now();
        counts.clear();
      }
      const caller = counts.has(key) || counts.size < MOST_CALLERS ? key : "";
      const count = (counts.get(caller) ?? 0) + 1;
      counts.set(caller, count);
      return { success: count <= most };
    },
  };
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

export function isLoopback(host: string): boolean {
  const address = host.replace(/^\[(.*)\]$/, "$1");
  if (address === "localhost" || address === "127.0.0.1") return true;
  return isIP(address) !== 0 && LOOPBACK.check(address, isIP(address) === 6 ? "ipv6" : "ipv4");
}
