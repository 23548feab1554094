import type { TokenEvent } from "../../index.ts";

/** The app may be mounted under any path. */
export const MODELS_URL = `${location.origin}${location.pathname.replace(/\/$/, "")}/v1/models`;

export class Refused extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export async function call(url: string, key: string, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(url, { ...init, headers: key ? { Authorization: `Bearer ${key}` } : {} });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: `The worker answered ${response.status}.` }));
  throw new Refused(response.status, error);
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
      if (data.error) throw new Error(data.error);
      yield data;
    }
  }
}
