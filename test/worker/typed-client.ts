// A user of the package's exported types. `tsc` checks it, and a test runs it.

import { hc } from "hono/client";
import type { App } from "spanlet/edge";

export async function namesIn(text: string, name: string, url: string, send: typeof fetch): Promise<string[]> {
  const { $post } = hc<App>(url, { fetch: send }).v1.models[":name"];
  // @ts-expect-error: there is no such unit.
  ({ param: { name }, json: { text, offsets: "bytes" } }) satisfies Parameters<typeof $post>[0];

  const response = await $post({ param: { name }, json: { text, labels: ["PER"] } });
  if (!response.ok) throw new Error((await response.json()).error);
  const reply = await response.json();
  return "entities" in reply ? reply.entities.map((entity) => entity.text) : [];
}
