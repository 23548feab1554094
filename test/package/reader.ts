import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, vi } from "vitest";
import { ENV, installProject, installSpanlet, ROOT, sh } from "./install.ts";

export interface Block {
  readonly language: string;
  readonly text: string;
}

/** The code blocks of a page: all, or those under one of its `##` headings. */
export function blocksOf(page: string, heading?: string): Block[] {
  const whole = readFileSync(join(ROOT, page), "utf8");
  const part =
    heading === undefined ? whole : (whole.split(/^#+ /m).find((one) => one.startsWith(`${heading}\n`)) ?? "");
  return Array.from(part.matchAll(/^```(\w*)\n(.*?)^```/gms), ([, language, text]) => ({ language, text }));
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Where local workers find each other. It is apart from the user's own, so a binding reaches only what was started here. */
const REGISTRY = join(tmpdir(), `registry-${process.pid}`);

interface Server {
  readonly address: string;
  stop(): void;
}

/** Runs a server's command on a free port, and waits until it answers. */
export async function start(line: string, cwd: string): Promise<Server> {
  const port = await freePort();
  const flag = `${line === "npm start" ? "-- " : ""}--port ${port}`;
  // In a process group of its own, so that all that it starts can be stopped with it.
  const child = spawn(`${line} ${flag}`, {
    cwd,
    env: { ...ENV, WRANGLER_REGISTRY_PATH: REGISTRY },
    shell: true,
    detached: true,
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  // After SIGTERM, wrangler can hang if its folder is removed before it has shut down.
  const stop = () => child.exitCode ?? process.kill(-Number(child.pid), "SIGKILL");
  const server = { address: `127.0.0.1:${port}`, stop };
  const answers = (): Promise<boolean> =>
    fetch(`http://${server.address}/health`).then(
      ({ ok }) => ok,
      () => false,
    );
  const up = await vi
    .waitUntil(async () => child.exitCode !== null || answers(), { timeout: 100_000, interval: 200 })
    .then(answers, () => false);
  if (up) return server;
  server.stop();
  throw new Error(`"${line}" did not start:\n${output}`);
}

/** Scores differ with the processor and the bundled models, and so does the order of the unlikely labels. */
const withoutScores = (json: string): unknown =>
  JSON.parse(json, (key, value) => (key === "score" ? typeof value : key === "labels" ? new Set(value) : value));

/**
 * Types the `sh` blocks as they are written, and holds the last output to each `json` or `text` block. Servers get a free port,
 * and nothing reaches Cloudflare: `wrangler deploy` gets `--dry-run`, and a secret is not put. Returns the outputs. `meanwhile` runs last, while the last server is still up.
 */
export async function follow(
  blocks: readonly Block[],
  folder: string,
  meanwhile?: () => Promise<void>,
): Promise<Map<string, string>> {
  const outputs = new Map<string, string>();
  let [cwd, last] = [folder, ""];
  let server: Server | undefined;

  async function type(line: string): Promise<void> {
    if (line === "npm ci" || line.startsWith("npx wrangler secret put ")) return;
    if (line === "npm install") return installProject(cwd);
    if (line.startsWith("npm install ")) return installSpanlet(cwd);
    if (line.startsWith("cd ")) cwd = resolve(cwd, line.slice(3));
    else if (line === "npm start" || line.startsWith("npx spanlet serve")) {
      server?.stop();
      server = await start(line, cwd);
    } else {
      // Only a server that was started here may be called.
      if (line.startsWith("curl"))
        expect([line, server]).toEqual([expect.stringMatching(/^curl 127.0.0.1:8787\//), expect.anything()]);
      const local = line.replace("127.0.0.1:8787", server?.address ?? "");
      last = await sh(line.includes("wrangler") ? `${local} --dry-run` : local, cwd);
      outputs.set(line, last);
    }
  }

  try {
    for (const { language, text } of blocks) {
      if (language === "json") expect(withoutScores(last)).toEqual(withoutScores(text));
      if (language === "text") expect(last).toBe(text);
      const lines = language === "sh" ? text.replace(/\s+# .*/g, "").match(/.+/g) : null;
      for (const line of lines ?? []) await type(line);
    }
    await meanwhile?.();
  } finally {
    server?.stop();
  }
  return outputs;
}
