import { sha256 } from "hono/utils/crypto";
import { refusal } from "./errors.ts";

/** Cloudflare's rate-limit binding. */
export interface RateLimiter {
  limit(options: { key: string }): Promise<{ success: boolean }>;
}

/** The worker's variables, secrets and bindings. `wrangler.toml` can give a variable any type; a flag, only text. */
export interface Bindings {
  readonly API_KEYS?: string;
  readonly PUBLIC?: string | boolean;
  readonly CORS_ORIGINS?: string | readonly string[];
  readonly MAX_BODY_BYTES?: string | number;
  readonly MAX_IN_FLIGHT_BYTES?: string | number;
  readonly MAX_TEXTS?: string | number;
  readonly MAX_GENERATED_TOKENS?: string | number;
  readonly LOG?: string;
  readonly RATE_LIMITS?: string;
  readonly FORWARD_URL?: string;
  readonly FORWARD_MODELS?: string | readonly string[];
  readonly FORWARD_KEY?: string;
  readonly FORWARD_TIMEOUT?: string | number;
  readonly KEY_RATE_LIMITER?: RateLimiter;
  readonly ADDRESS_RATE_LIMITER?: RateLimiter;
}

export interface Limits {
  readonly body_bytes: number;
  /** The sum of the bodies that are worked on at a time. */
  readonly in_flight_bytes: number;
  readonly texts: number;
  /** Over all the texts and samples of a request. */
  readonly generated_tokens: number;
}

export interface Key {
  readonly key: string;
  /** What its requests are counted under. */
  readonly digest: string;
}

export interface Settings {
  readonly keys: readonly Key[];
  /** Who gets in without a key. `local` is the user of the machine that it runs on. */
  readonly keyless: "nobody" | "everyone" | "local";
  readonly origins: readonly string[];
  readonly limits: Limits;
  readonly log: "requests" | "errors";
  readonly keyLimiter?: RateLimiter;
  readonly addressLimiter?: RateLimiter;
}

const KEYLESS = { false: "nobody", true: "everyone", local: "local" } as const;

const keyFrom = async (key: string): Promise<Key> => ({ key, digest: (await sha256(key)) as string });

export const listOf = (value: string | readonly string[] = ""): string[] => String(value).match(/[^\s,]+/g) ?? [];

export function misset(name: keyof Bindings, wanted: string): never {
  throw refusal(500, `The worker's variable ${name} must be ${wanted}. Change it and deploy again.`);
}

export function countOf(env: Bindings, name: keyof Bindings, usual: number): number {
  const count = Number(env[name] ?? usual);
  return Number.isInteger(count) && count > 0 ? count : misset(name, "a whole number above 0");
}

/** The first choice is the default. */
function choiceOf<Choice extends string>(env: Bindings, name: keyof Bindings, choices: readonly Choice[]): Choice {
  const given = String(env[name] || choices[0]);
  return choices.find((choice) => choice === given) ?? misset(name, choices.map((one) => `"${one}"`).join(" or "));
}

/** An origin as browsers send it: in lower case, with no path. */
function originOf(entry: string): string {
  if (entry === "*") return entry;
  const origin = /^[\w+.-]+:\/\/[^/*]+(?=\/?$)/.exec(entry)?.[0].toLowerCase();
  return origin ?? misset("CORS_ORIGINS", 'a list of origins such as "https://app.example.com", or "*"');
}

export async function readSettings(env: Bindings): Promise<Settings> {
  const limited = choiceOf(env, "RATE_LIMITS", ["on", "off"]) === "on";
  const body_bytes = countOf(env, "MAX_BODY_BYTES", 2 ** 20);
  return {
    keys: await Promise.all(listOf(env.API_KEYS).map(keyFrom)),
    keyless: KEYLESS[choiceOf(env, "PUBLIC", ["false", "true", "local"])],
    origins: listOf(env.CORS_ORIGINS).map(originOf),
    limits: {
      body_bytes,
      in_flight_bytes: Math.max(body_bytes, countOf(env, "MAX_IN_FLIGHT_BYTES", body_bytes)),
      texts: countOf(env, "MAX_TEXTS", 256),
      generated_tokens: countOf(env, "MAX_GENERATED_TOKENS", 4096),
    },
    log: choiceOf(env, "LOG", ["requests", "errors"]),
    keyLimiter: limited ? env.KEY_RATE_LIMITER : undefined,
    addressLimiter: limited ? env.ADDRESS_RATE_LIMITER : undefined,
  };
}
