// workerd as a process of our own. Miniflare would add its workers to the start-up, and hide the process's CPU time.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { type BundleOptions, bundleWorker, CONFIG, modulesOf } from "../worker/workerd.ts";
import { end, tethered, threadTime } from "./processes.ts";
import { removeAtExit } from "./setup.ts";

/** The CPU time that the free plan gives a request. */
export const FREE_PLAN_MS = 10;

const WORKERD: string = createRequire(import.meta.resolve("miniflare"))("workerd").default;

const FIELDS = { ESModule: "esModule", CompiledWasm: "wasm", Data: "data" };

/** Packs a bundle, as a public worker, into the one binary file that workerd starts from. Returns that file's path. */
export function pack(bundle: string): string {
  const modules = modulesOf(bundle).map(({ type, file }) => `(name = "${file}", ${FIELDS[type]} = embed "${file}")`);
  const [source, packed] = ["capnp", "packed"].map((extension) => join(bundle, `config.${extension}`));
  writeFileSync(
    source,
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      sockets = [(name = "http", address = "127.0.0.1:0", service = "main")],
      services = [(name = "main", worker = (
        compatibilityDate = "${CONFIG.compatibility_date}",
        compatibilityFlags = ${JSON.stringify(CONFIG.compatibility_flags ?? [])},
        modules = [${modules}],
        bindings = [(name = "PUBLIC", text = "true")]
      ))]
    );`,
  );
  writeFileSync(packed, execFileSync(WORKERD, ["compile", "--config-only", source], { maxBuffer: 2 ** 28 }));
  return packed;
}

/** What `wrangler deploy` would upload, packed. */
export async function build(options: BundleOptions): Promise<string> {
  const bundle = await bundleWorker(options);
  removeAtExit(dirname(bundle));
  return pack(bundle);
}

export interface Workerd extends AsyncDisposable {
  readonly child: ChildProcess;
  readonly port: number;
  /** Throws unless the status is 200. */
  post(path: string, body?: string | Uint8Array): Promise<string>;
  /** The milliseconds that its thread runs while `work` is done. */
  cpuOf(work: () => Promise<unknown>): Promise<number>;
}

/** workerd may drop a connection after a request of several seconds, so `keepAlive` is only for short ones. */
export async function launch(packed: string, { keepAlive = true } = {}): Promise<Workerd> {
  const args = ["serve", "--binary", packed, "--control-fd=3"];
  const child = tethered(spawn(WORKERD, args, { stdio: ["ignore", "ignore", "inherit", "pipe"] }));
  const [listening] = await Promise.race([once(child.stdio[3] as Readable, "data"), once(child, "exit")]);
  if (!Buffer.isBuffer(listening)) throw new Error(`workerd could not start ${packed}.`);
  const { port } = JSON.parse(String(listening));
  const agent = new Agent({ keepAlive });
  return {
    child,
    port,
    async post(path, body) {
      const sent = request({ host: "127.0.0.1", port, path, method: "POST", agent }).end(body);
      const [response] = await once(sent, "response");
      const reply = await text(response);
      if (response.statusCode !== 200) throw new Error(`${path} gave ${response.statusCode}: ${reply}`);
      return reply;
    },
    async cpuOf(work) {
      const before = await threadTime(child);
      await work();
      return (await threadTime(child)) - before;
    },
    [Symbol.asyncDispose]() {
      agent.destroy();
      return end(child);
    },
  };
}
