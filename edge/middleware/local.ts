import type { AppContext } from "../http/context.ts";

/** Names that no one else's DNS can point here. The last is this machine as a container on it sees it. */
const LOCAL_HOST = /^(([\w-]+\.)*localhost|127(\.\d{1,3}){3}|\[::1\]|host\.docker\.internal)(:\d+)?$/i;

/**
 * Why a server that is only for this machine's user refuses a request, if it does. Any web page can send to 127.0.0.1,
 * and by DNS rebinding it can read the reply too. A tunnel or a proxy would open the server to everyone.
 */
export function objectionTo(c: AppContext): string | undefined {
  const host = c.req.header("Host") ?? "";
  if (!LOCAL_HOST.test(host)) {
    return (
      "Without a key, this server answers only as localhost. To use another name, give it keys: " +
      "API_KEYS in .dev.vars for `npm start`, or SPANLET_API_KEYS for `spanlet serve`. " +
      "If wrangler.toml has routes, wrangler puts their name in place of yours: run `npm start -- --var PUBLIC:true`."
    );
  }
  const origin = c.req.header("Origin");
  const { origins } = c.get("settings");
  if (origin === undefined || [`http://${host}`, `https://${host}`, ...origins].includes(origin)) return undefined;
  if (origins.includes("*")) return undefined;
  return (
    "Without a key, this server answers no other site's pages. " +
    "List the site in CORS_ORIGINS, or in --cors-origins for `spanlet serve`."
  );
}
