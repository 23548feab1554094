import type { MiddlewareHandler } from "hono";
import { auth as basicCredentials } from "hono/utils/basic-auth";
import { timingSafeEqual } from "hono/utils/buffer";
import type { AppContext, AppEnv } from "../http/context.ts";
import { refusal } from "../http/errors.ts";
import type { Key } from "../http/settings.ts";
import { objectionTo } from "./local.ts";
import { networkOf, spend } from "./rate-limit.ts";

/** A bearer token; or the password of Basic credentials, or their user name if they have no password. */
function keyOf(c: AppContext): string | undefined {
  const bearer = /^bearer +(\S+)$/i.exec(c.req.header("Authorization") ?? "");
  if (bearer) return bearer[1];
  const basic = basicCredentials(c.req.raw);
  return basic?.password || basic?.username;
}

/** The digest of a key that is among the worker's. It is compared with all of them, each in constant time. */
async function recognise(given: string, keys: readonly Key[]): Promise<string | undefined> {
  // Hashing each request's key would hide only the length of ours, and cost as much as the rest of the app.
  const asItIs = (key: string): string => key;
  let found: string | undefined;
  for (const { key, digest } of keys) if (await timingSafeEqual(key, given, asItIs)) found = digest;
  return found;
}

/** Lets in a caller with a key, or anyone if the worker is public. Wrong keys count against their address's rate. */
async function admit(c: AppContext, scope: string): Promise<void> {
  const { keys, keyless, keyLimiter, addressLimiter } = c.get("settings");
  if (keys.length === 0 && keyless === "nobody") {
    throw refusal(
      403,
      "This worker is closed, since it has no keys. Give it some with `npx wrangler secret put API_KEYS`, " +
        'or open it to everyone with PUBLIC = "true" under [vars] in wrangler.toml.',
    );
  }
  const key = keys.length > 0 ? keyOf(c) : undefined;
  const digest = key && (await recognise(key, keys));
  if (digest && keyLimiter) await spend(c, keyLimiter, scope + digest);
  if (!digest && addressLimiter)
    await spend(c, addressLimiter, scope + networkOf(c.req.header("CF-Connecting-IP") ?? ""));
  if (digest || keyless === "everyone") return;
  if (keyless === "local") {
    const objection = objectionTo(c);
    if (!objection) return;
    if (keys.length === 0) throw refusal(403, objection);
  }

  // A Basic challenge would make browsers ask for a password, and then send it for any page that calls the worker.
  c.header("WWW-Authenticate", "Bearer");
  const problem = key ? "The key is not one of this worker's. Send a valid one" : "This worker needs a key. Send it";
  throw refusal(401, `${problem} as "Authorization: Bearer KEY", or as the password of Basic authentication.`);
}

/** Checks keys and rates. `scope` keeps this worker's counts apart from another's. */
export const access =
  (scope: string): MiddlewareHandler<AppEnv> =>
  (c, next) => {
    const { keyless, keyLimiter, addressLimiter } = c.get("settings");
    return keyless === "everyone" && !keyLimiter && !addressLimiter ? next() : admit(c, scope).then(next);
  };
