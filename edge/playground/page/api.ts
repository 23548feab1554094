import type { TokenEvent } from "../../index.ts";

/** The app may be mounted under any path. */
export const MODELS_URL = `${location.origin}${location.pathname.replace(/\/$/, "")}/v1/models`;

/** An error whose message is written for the page's user. Any other is the browser's own, and means a failed connection. */
export class Refused extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const UNAUTHORISED = 401;

const WRONG_KEY =
  "That key is not one of this worker's. Paste one of the keys in its API_KEYS secret, with no quotes around it.";

/** A header cannot hold any character, and a key that was pasted from a document often has some that do not show. */
function checkKey(key: string): void {
  const [odd] = /[^!-~]/u.exec(key) ?? [];
  if (odd === undefined) return;
  const code = `U+${odd.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  throw new Refused(
    UNAUTHORISED,
    `That key holds ${/[\p{C}\p{Z}]/u.test(odd) ? "a space or an unseen character" : odd} (${code}), which no key can. ` +
      "Check for curly quotes and letters of another alphabet, and paste it again.",
  );
}

export async function call(url: string, key: string, init: RequestInit = {}): Promise<Response> {
  checkKey(key);
  const response = await fetch(url, { ...init, headers: key ? { Authorization: `Bearer ${key}` } : {} });
  if (response.ok) return response;
  const { status } = response;
  // The API's own advice is about headers, which this page writes itself.
  if (status === UNAUTHORISED) throw new Refused(status, key && WRONG_KEY);
  const reply = await response.json().catch(() => undefined);
  throw new Refused(
    status,
    typeof reply?.error === "string" ? reply.error : `The worker answered with status ${status}.`,
  );
}

/** The worker writes each event as one `data:` line. `EventSource` would read them, but cannot POST. */
export async function* eventsOf({ body }: Response): AsyncGenerator<TokenEvent> {
  const reader = (body as ReadableStream).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const events = (unfinished + read.value).split("\n\n");
    unfinished = events.pop() as string;
    for (const event of events) {
      const data = JSON.parse(event.slice("data:".length));
      if (data.error) throw new Refused(500, data.error);
      yield data;
      if (data.finish) return;
    }
  }
  throw new Error("The stream ended before its last event.");
}
